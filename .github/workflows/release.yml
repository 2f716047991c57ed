# Builds the addon on each system, packs one zip, and follows the tutorials with it on each system.
# A tag such as v0.1.0 then drafts a release. Started by hand, it stops before that.
name: Release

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
      matrix:
        # The Linux runners are old on purpose: the library needs the glibc that it was built against.
        include:
          - { platform: linux-x86_64, runner: ubuntu-22.04 }
          - { platform: linux-aarch64, runner: ubuntu-22.04-arm }
          - { platform: windows-x86_64, runner: windows-2022 }
          - { platform: macos, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update && rustup default stable
      - if: matrix.platform == 'macos'
        run: rustup target add x86_64-apple-darwin aarch64-apple-darwin
      - run: cargo xtask package ${{ matrix.platform }}
      - uses: actions/upload-artifact@v4
        with:
          name: bin-${{ matrix.platform }}
          path: target/package/bin
          if-no-files-found: error

  pack:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update && rustup default stable
      - uses: actions/download-artifact@v4
        with:
          pattern: bin-*
          merge-multiple: true
          path: target/prebuilt
      - run: cargo xtask package --prebuilt target/prebuilt
      - name: Check that the tag is the version in Cargo.toml
        if: github.event_name == 'push'
        run: ls "target/package/cardwright-${GITHUB_REF_NAME#v}.zip"
      - uses: actions/upload-artifact@v4
        with:
          name: zip
          path: target/package/*.zip
          if-no-files-found: error

  verify:
    needs: pack
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-22.04, ubuntu-22.04-arm, windows-2022, macos-15]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update && rustup default stable
      - uses: actions/download-artifact@v4
        with:
          name: zip
          path: target/package
      - run: cargo xtask get-godot
      - run: cargo xtask verify zip target/package/*.zip

  draft:
    if: github.event_name == 'push'
    needs: verify
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: zip
      - run: |
          zip="cardwright-${GITHUB_REF_NAME#v}.zip"
          sha256sum "$zip" > "$zip.sha256"
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes "$zip" "$zip.sha256"
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
