# Builds the bundles on their own systems, tests them, and attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.94"

defaults:
  run:
    shell: bash

jobs:
  archive:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-24.04, targets: x86_64-unknown-linux-gnu, godot: true }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm, targets: aarch64-unknown-linux-gnu }
          - { platform: windows-x64, runner: windows-2022, targets: x86_64-pc-windows-msvc, godot: true }
          - { platform: windows-x86, runner: windows-2022, targets: i686-pc-windows-msvc }
          - { platform: macos-universal, runner: macos-15, targets: "aarch64-apple-darwin,x86_64-apple-darwin", godot: true }
    runs-on: ${{ matrix.runner }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - name: Check that the tag names the version
        run: |
          version=$(bash -c 'source release/common.sh && echo "$version"')
          [ "$GITHUB_REF_NAME" = "v$version" ]
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component llvm-tools --target ${{ matrix.targets }}
      - uses: actions/setup-python@v6
        with: { python-version: "3.11" }
      - name: Install the tools for wheels, and the linker for glibc 2.17
        run: python -m pip install -r release/requirements.txt
      - run: release/archive.sh ${{ matrix.platform }}
      - run: release/test-clients.sh ${{ matrix.platform }}
      - if: matrix.platform != 'windows-x86'
        run: release/wheel.sh ${{ matrix.platform }} && release/test-wheel.sh
      - uses: actions/upload-artifact@v5
        with: { name: "archive-${{ matrix.platform }}", path: target/bundles, if-no-files-found: error }
      - if: matrix.godot
        run: release/godot-library.sh ${{ matrix.platform }}
      - if: matrix.godot
        uses: actions/upload-artifact@v5
        with: { name: "godot-${{ matrix.platform }}", path: target/godot-libraries, if-no-files-found: error }

  packages:
    needs: archive
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/download-artifact@v5
        with: { pattern: archive-*, path: target/bundles, merge-multiple: true }
      - uses: actions/download-artifact@v5
        with: { pattern: godot-*, path: target/godot-libraries, merge-multiple: true }
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component llvm-tools,rust-src
      - uses: actions/setup-node@v5
        with: { node-version: 22, package-manager-cache: false }
      - name: Install Binaryen
        run: |
          "$CONDA/bin/conda" create -y -q -p target/binaryen --override-channels -c conda-forge binaryen=121
          echo "$PWD/target/binaryen/bin" >>"$GITHUB_PATH"
      - uses: actions/setup-dotnet@v5
        with: { dotnet-version: 8.0.x }
      # The runner has later SDKs too, and would choose the newest.
      - run: dotnet new globaljson --sdk-version 8.0.100 --roll-forward latestFeature
      - run: for platform in linux-{x64,arm64} windows-{x64,x86} macos-universal; do release/inspect.sh "$platform"; done
      - run: release/test-package.sh
      - run: release/test-source.sh
      - run: release/nuget.sh
      - run: release/unity.sh
      - run: release/godot.sh
      - run: release/npm.sh && release/test-npm.sh
      - run: release/checksums.sh
      - uses: actions/upload-artifact@v5
        with: { name: bundles, path: target/bundles, if-no-files-found: error }

  nuget:
    needs: packages
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, windows-2022, macos-15]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/download-artifact@v5
        with: { name: bundles, path: target/bundles }
      - uses: actions/setup-dotnet@v5
        with: { dotnet-version: 8.0.x }
      - run: dotnet new globaljson --sdk-version 8.0.100 --roll-forward latestFeature
      - run: release/test-nuget.sh

  draft:
    needs: nuget
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with: { name: bundles }
      - run: find . -maxdepth 1 -type f -exec gh release create "$GITHUB_REF_NAME" --draft --verify-tag --title "Kasuri $GITHUB_REF_NAME" --notes "" {} +
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
