# Builds one abi3 wheel for each system and tests it as installed. It publishes nothing.
name: wheels

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheel:
    name: wheel on ${{ matrix.system }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      # maturin packs the licences that lie beside pyproject.toml.
      - run: cp LICENSE-* crates/python
      - uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: "1.100"
          manylinux: "2_28"
          args: --release --locked --manifest-path crates/python/Cargo.toml --out dist
      - run: pip install "$(echo dist/*.whl)[test]"
      - run: python -m pytest crates/python
      - run: semigraph run quick --out "$RUNNER_TEMP/quick"
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.system }}
          path: dist
