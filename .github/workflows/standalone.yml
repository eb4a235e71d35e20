name: Standalone

on:
  push:
    tags: ["*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          # The game needs a glibc at least as new as the one that it was built with.
          - name: linux-x86-64
            runner: ubuntu-22.04
          - name: windows-x86-64
            runner: windows-2025
            program: dist/Shapemill/Shapemill.exe
          - name: macos-arm64
            runner: macos-15
            program: dist/Shapemill.app/Contents/MacOS/Shapemill
    env:
      ARCHIVE: ${{ github.workspace }}/Shapemill-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"

      - name: Build, test and play
        if: runner.os == 'Linux'
        run: |
          sudo .ci/needs xvfb xauth xdotool libegl1 libgl1 libgl1-mesa-dri
          .ci/standalone
      - name: Build and test
        if: runner.os != 'Linux'
        run: |
          python start.py build
          python start.py test tests/standalone --standalone=${{ matrix.program }}

      # An artifact alone would lose the links, and the right to run the program.
      - name: Make the archive
        working-directory: dist
        run: |
          case $RUNNER_OS in
            Linux) tar --create --xz --file "$ARCHIVE.tar.xz" Shapemill ;;
            Windows) python -m zipfile --create "$ARCHIVE.zip" Shapemill ;;
            macOS) ditto -c -k --keepParent Shapemill.app "$ARCHIVE.zip" ;;
          esac
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.name }}
          path: Shapemill-*
          if-no-files-found: error
          compression-level: 0

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          merge-multiple: true
      - name: Draft a release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "" Shapemill-*
