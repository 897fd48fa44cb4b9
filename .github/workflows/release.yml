name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  build:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.os }}
    strategy:
      matrix:
        include:
          # Static, so one binary and one wheel serve every distribution.
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl, wheel: manylinux_2_17 musllinux_1_1 }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl, wheel: manylinux_2_17 musllinux_1_1 }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    env:
      TARGET: ${{ matrix.target }}
      WHEEL: ${{ matrix.wheel }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - name: Build the wheel, and the binary in it
        run: |
          command=(pipx run maturin build --release --target "$TARGET" --out dist)
          for tag in $WHEEL; do command+=(--compatibility "$tag"); done
          "${command[@]}"
      - name: Pack the binary
        run: .github/pack "target/$TARGET/release" "$GITHUB_REF_NAME" "$TARGET"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: dist/*
          if-no-files-found: error

  publish:
    name: Draft the release
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - name: Add checksums and upload
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- teardown* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
