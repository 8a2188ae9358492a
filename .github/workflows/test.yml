name: test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:
  workflow_dispatch:
    inputs:
      long:
        description: Add the slow tests
        type: boolean

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    env:
      CARGO_INCREMENTAL: 0
      # The runner's own. Ubuntu's Chromium package only installs a snap.
      POCKETPLY_CHROMIUM: google-chrome
      RUSTUP_TOOLCHAIN: 1.95.0
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Install Rust, QEMU, a C compiler for Arm and actionlint
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt \
            --target thumbv6m-none-eabi,thumbv7em-none-eabihf,thumbv8m.main-none-eabihf,riscv32imac-unknown-none-elf,aarch64-unknown-none,wasm32-unknown-unknown,aarch64-apple-darwin,x86_64-pc-windows-msvc
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends qemu-system-arm qemu-system-misc qemu-user gcc-arm-none-eabi
          go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
          echo "$(go env GOPATH)/bin" >> "$GITHUB_PATH"
      - run: cargo xtask test ${{ inputs.long && '--long' || '' }}
      - name: Upload the images that were tested
        uses: actions/upload-artifact@v4
        with:
          name: pocketply-firmware
          path: target/firmware/
          if-no-files-found: error
      - name: Upload the page that was tested
        uses: actions/upload-artifact@v4
        with:
          name: pocketply-web
          path: target/web/
          if-no-files-found: error
      - name: Upload the handheld's screenshots
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: screenshots
          path: target/screenshots/
          if-no-files-found: ignore
