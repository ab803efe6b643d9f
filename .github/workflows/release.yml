# A tag such as v0.1.0 builds a binary for each platform, and attaches them to a draft release.
name: Release

on:
  push:
    tags: ['v[0-9]*']

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          # The oldest Ubuntu on offer, for the oldest glibc.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-14, target: aarch64-apple-darwin }
          - { os: windows-2022, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    env:
      PRIMED: target/release/primed${{ matrix.suffix }}
      NAME: primed-${{ github.ref_name }}-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo build --release --locked -p primed
      - name: Check the version and the examples
        run: |
          test "$("$PRIMED" --version)" = "primed ${GITHUB_REF_NAME#v}"
          "$PRIMED" test examples
      - name: Pack
        run: |
          mkdir -p dist "$NAME/completions"
          cp -R "$PRIMED" LICENSE README.md CHANGELOG.md docs examples "$NAME"
          for shell in bash zsh fish powershell; do
            "$PRIMED" completions "$shell" > "$NAME/completions/primed.$shell"
          done
          if [[ $RUNNER_OS == Windows ]]; then
            7z a "dist/$NAME.zip" "$NAME"
          else
            tar -czf "dist/$NAME.tar.gz" "$NAME"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist/*
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum primed-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes primed-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
