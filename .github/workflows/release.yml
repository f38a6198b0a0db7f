# Pushing a tag such as v0.1.0 makes a draft release with an archive for each system.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # Built on the runner's own Linux, the program would not start on Ubuntu 22.04 or Debian 12.
          - runner: ubuntu-24.04
            container: rust:1-bookworm
            systems: windows linux
            install: apt-get update && apt-get install -y pandoc zip gcc-mingw-w64-x86-64-win32
          - runner: macos-latest
            systems: macos
            install: brew install pandoc && rustup update stable
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    steps:
      - uses: actions/checkout@v5
      - run: ${{ matrix.install }}
      - run: scripts/make-release ${{ matrix.systems }}
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.runner }}
          path: target/dist/*
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --title "Boardless $GITHUB_REF_NAME" dist/* boardless.html
        env:
          GH_TOKEN: ${{ github.token }}
