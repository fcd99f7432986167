# A tag such as v0.4.0 builds an archive for each system, by dist and dist-workspace.toml, and drafts a release.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

jobs:
  completions-and-manual:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal
      - run: cargo +1.95 run --locked -- completions --into target/share
      - uses: actions/upload-artifact@v4
        with:
          name: share
          path: target/share

  archives:
    needs: completions-and-manual
    strategy:
      matrix:
        # The older Ubuntu gives a program that needs only its older C library.
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: windows-2025, target: x86_64-pc-windows-msvc }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: macos-15, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --target ${{ matrix.target }}
      - run: rustup default 1.95
      - run: cargo install cargo-dist --locked --version 0.34.0
      - uses: actions/download-artifact@v4
        with:
          name: share
          path: target/share
      - run: dist build --tag "$GITHUB_REF_NAME" --artifacts local --target ${{ matrix.target }}
      - uses: actions/upload-artifact@v4
        with:
          name: archive-${{ matrix.target }}
          path: |
            target/distrib/*.tar.xz*
            target/distrib/*.zip*

  draft:
    needs: archives
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: archive-*
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --notes "CHANGELOG.md in each archive lists the changes." ./*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
