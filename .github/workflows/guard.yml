# Guards an engine's answers and its speed. To use it in your own project, copy it and set PROGRAM
# to the cargo flags of a program that calls `pocketply::run_with`.
name: guard

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  PROGRAM: --package pocketply --bin pocketply

jobs:
  gates:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal
      - run: cargo run --locked --release ${{ env.PROGRAM }} -- gate --junit gates.xml --summary "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: gates-junit
          path: gates.xml

  # Runners differ by more than any tolerance, so the baseline is measured on the same one.
  speed:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
      - run: rustup toolchain install stable --profile minimal
      - name: Measure the base
        run: cargo run --locked --release ${{ env.PROGRAM }} -- bench --save "$RUNNER_TEMP/base.json"
      - uses: actions/checkout@v4
        with:
          clean: false
      - name: Compare the change with it
        run: >-
          cargo run --locked --release ${{ env.PROGRAM }} --
          bench --baseline "$RUNNER_TEMP/base.json" --tolerance 5% --summary "$GITHUB_STEP_SUMMARY"
