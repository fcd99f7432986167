name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  all-checks:
    runs-on: ubuntu-24.04
    container:
      image: rust:1.95-trixie
      # Some tests wait until killed processes are gone, which takes an init to reap them.
      options: --init
    steps:
      - uses: actions/checkout@v4
      - run: rustup component add clippy rustfmt
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run

  quick-tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --component clippy
      - run: rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      - run: cargo clippy --all-targets -- -D warnings
      - run: cargo test
      - run: scripts/seeded-runs.sh target/debug/pentalab >seeded-runs.txt
        shell: bash
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: seeded-runs.txt

  one-seed-one-run:
    needs: quick-tests
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v4
      - run: diff --from-file ubuntu-24.04/seeded-runs.txt ./*/seeded-runs.txt
