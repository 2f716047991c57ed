# Builds the addon for each platform, packs one zip, and tries that on each platform that a runner can run.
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
        # The task brings its own tools on Linux, so the runner's age does not set the oldest glibc.
        platform: [linux-x86_64, linux-aarch64, windows-x86_64, macos, web, web-threads, android-aarch64, android-x86_64]
        runner: [ubuntu-24.04]
        include:
          - { platform: windows-aarch64, runner: windows-11-arm }
          - { platform: ios, runner: macos-26 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable --no-self-update && rustup default stable
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v3
      - if: matrix.platform == 'ios'
        run: rustup target add aarch64-apple-ios
      # The runner's image sets ANDROID_NDK_HOME.
      - run: cargo xtask package ${{ matrix.platform }}
      - uses: actions/upload-artifact@v7
        with:
          name: bin-${{ matrix.platform }}
          path: target/package/bin
          if-no-files-found: error

  pack:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable --no-self-update && rustup default stable
      - uses: actions/download-artifact@v8
        with:
          pattern: bin-*
          merge-multiple: true
          path: target/prebuilt
      - run: cargo xtask package --prebuilt target/prebuilt
      - name: Check that the tag is the version in Cargo.toml
        if: github.event_name == 'push'
        run: ls "target/package/cardwright-${GITHUB_REF_NAME#v}.zip"
      - uses: actions/upload-artifact@v7
        with:
          name: zip
          path: target/package/*.zip
          if-no-files-found: error

  desktop:
    needs: pack
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, windows-2025, windows-11-arm, macos-26, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable --no-self-update && rustup default stable
      - uses: actions/download-artifact@v8
        with:
          name: zip
          path: target/package
      - run: cargo xtask get-godot
      - run: cargo xtask verify zip target/package/*.zip

  web:
    needs: pack
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: web, template: web_dlink_nothreads_release.zip }
          - { platform: web-threads, template: web_dlink_release.zip }
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable --no-self-update && rustup default stable
      - uses: actions/download-artifact@v8
        with:
          name: zip
          path: target/package
      - name: Get the official Godot, and its template
        run: |
          release=$("$(cargo xtask get-godot)" --version | sed 's/\.stable.*/-stable/')
          gh release download "$release" --repo godotengine/godot --pattern "Godot_v${release}_export_templates.tpz"
          unzip -j ./*.tpz "templates/${{ matrix.template }}" -d target
        env:
          GH_TOKEN: ${{ github.token }}
      - run: cargo xtask verify demo ${{ matrix.platform }} --template target/${{ matrix.template }} --zip target/package/*.zip

  draft:
    if: github.event_name == 'push'
    needs: [desktop, web]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: zip
      - run: |
          zip="cardwright-${GITHUB_REF_NAME#v}.zip"
          sha256sum "$zip" > "$zip.sha256"
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes "$zip" "$zip.sha256"
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
