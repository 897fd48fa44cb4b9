name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  # The oldest Rust that Cargo.toml allows. A new release's lints then fail no unrelated change.
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  linux:
    name: Format, lints and tests (Linux)
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run
      - name: The packaged crate builds
        run: cargo package --locked

  test:
    name: Tests (${{ matrix.os }})
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: Swatinem/rust-cache@v2
      - run: cargo test --locked

  self-check:
    name: The action, on this repository
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: ./
      - name: The faulty example fails
        run: |
          status=0
          "$RUNNER_TEMP/teardown/bin/teardown" check examples/faulty || status=$?
          test "$status" = 1
