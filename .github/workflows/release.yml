# Builds the archive and the VS Code extension on each platform. A tag also gets a draft release that holds them.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # A program runs on no older glibc than the one that it was built with.
        system: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    env:
      RUSTUP_TOOLCHAIN: "1.95"
      # Spares users of Windows the Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Build the archive
        run: node release/archive.mjs
      - name: Run the main job from the archive, in an empty home
        run: |
          archive=$PWD/dist
          cd "$(mktemp -d)"
          tar -xzf "$archive"/*.tar.gz --strip-components 1
          mkdir home
          export HOME=$PWD/home
          for engine in symbolic neural; do
            bin/ltlsp synth --engine "$engine" share/doc/ltlsp/examples/arbiter.tlsf -o arbiter.aag
            bin/ltlsp verify share/doc/ltlsp/examples/arbiter.tlsf arbiter.aag
          done
      - name: Pack the extension
        working-directory: editors/vscode
        run: |
          npm ci
          npm run package
          mv ltlsp.vsix "../../dist/$(basename ../../dist/*.tar.gz .tar.gz).vsix"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.system }}
          path: dist
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum ltlsp-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --title "$GITHUB_REF_NAME" ltlsp-* SHA256SUMS
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
