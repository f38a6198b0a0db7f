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
          # The oldest Linux on offer, so that the program runs on later ones.
          - runner: ubuntu-22.04
            systems: windows linux
            install: sudo apt-get update && sudo apt-get install -y pandoc zip gcc-mingw-w64-x86-64-win32
          - runner: macos-latest
            systems: macos
            install: brew install pandoc
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - run: ${{ matrix.install }}
      - run: rustup update stable
      - run: scripts/make-release ${{ matrix.systems }}
      - uses: actions/upload-artifact@v4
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
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --title "Boardless $GITHUB_REF_NAME" dist/* boardless.html
        env:
          GH_TOKEN: ${{ github.token }}
