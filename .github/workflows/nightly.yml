name: nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.100"

jobs:
  build:
    runs-on: ubuntu-latest
    outputs:
      experiments: ${{ steps.list.outputs.experiments }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo build --release --locked
      - uses: actions/upload-artifact@v7
        with:
          name: semigraph
          path: target/release/semigraph
          retention-days: 1
      - id: list
        run: echo "experiments=$(basename -s .toml experiments/*.toml | jq -Rnc '[inputs]')" >> "$GITHUB_OUTPUT"

  other-tools:
    name: tests that need Python, R or LaTeX
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: sudo apt-get update && sudo apt-get install -y --no-install-recommends r-cran-jsonlite texlive-latex-recommended
      - run: python3 -m venv target/python && target/python/bin/pip install -r .ci/requirements.txt
      - run: PATH="$PWD/target/python/bin:$PATH" cargo test --workspace --locked --tests -- --ignored

  check:
    needs: build
    name: check ${{ matrix.experiment }}
    runs-on: ubuntu-latest
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        experiment: ${{ fromJSON(needs.build.outputs.experiments) }}
    env:
      EXPERIMENT: ${{ matrix.experiment }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: semigraph
      - run: chmod +x semigraph && ./semigraph check "experiments/$EXPERIMENT.toml" --out recomputed
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: report-${{ matrix.experiment }}
          path: |
            recomputed
            !recomputed/store
