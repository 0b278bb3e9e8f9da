# The tests that need no display, on each system. .ci/run has the linters, the real window and the browsers.
name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 120
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.95.0 --profile minimal --no-self-update && rustup default 1.95.0
      - uses: Swatinem/rust-cache@v2
      - run: cargo test --locked --no-fail-fast
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - run: python -m pip install . --requirement tests/python/requirements.txt
      - run: python -m pytest
        env:
          MARKOV_LAB_BIN: ${{ github.workspace }}/target/debug/markov-lab${{ runner.os == 'Windows' && '.exe' || '' }}
