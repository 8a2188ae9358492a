# Pushing a tag such as v0.2.0 tests that commit, and makes a release with every download.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: 1.95.0

defaults:
  run:
    shell: bash

jobs:
  # This also leaves the UF2s and the page that it tested.
  test:
    uses: ./.github/workflows/test.yml

  desktop:
    strategy:
      matrix:
        include:
          # The oldest image, so that the binary asks for an old C library.
          - { runner: ubuntu-22.04, name: linux-x86_64, program: pocketply }
          - { runner: macos-15, name: macos-aarch64, program: pocketply }
          - { runner: windows-2025, name: windows-x86_64, program: pocketply.exe }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    env:
      NAME: ${{ matrix.name }}
      PROGRAM: target/release/${{ matrix.program }}
    steps:
      - uses: actions/checkout@v4
      - name: Install Rust
        run: >-
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
          --target thumbv6m-none-eabi,thumbv7em-none-eabihf,riscv32imac-unknown-none-elf
      - run: cargo build --locked --release --package pocketply
      - name: Check that it gives the committed bits
        run: |
          "$PROGRAM" gate --json --summary "$GITHUB_STEP_SUMMARY" > gates.jsonl
          jq -r 'select(.gate and (.gate | startswith("host/") | not)) | "full\t\(.gate)\t\(.signature)"' gates.jsonl |
            diff --strip-trailing-cr - <(grep '^full' seeds/signatures.tsv)
      - run: cargo xtask c
      - name: Pack
        run: |
          mkdir -p downloads "pocketply-$NAME"
          cp "$PROGRAM" README.md LICENSE-APACHE LICENSE-MIT "pocketply-$NAME"
          mv target/c "pocketply-c-$NAME"
          tar -czf "downloads/pocketply-$NAME.tar.gz" "pocketply-$NAME"
          tar -czf "downloads/pocketply-c-$NAME.tar.gz" "pocketply-c-$NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: downloads-${{ matrix.name }}
          path: downloads/
          if-no-files-found: error

  publish:
    needs: [test, desktop]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
      - name: Make the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          mkdir release
          cp downloads-*/* pocketply-firmware/*.uf2 release
          tar -czf release/pocketply-web.tar.gz pocketply-web
          cd release
          sha256sum -- * > ../SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes -- * ../SHA256SUMS
