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
