# Builds the binaries and wheels, each with its licence notices. A tag such as v0.2.0 also drafts a release with them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A binary needs at least the glibc of the system that built it.
          - { system: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { system: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { system: windows-latest, target: x86_64-pc-windows-msvc }
          - { system: macos-latest, target: aarch64-apple-darwin }
          - { system: macos-15-intel, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 120
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      FOLDER: markov-lab-${{ matrix.target }}
      BINARY: markov-lab${{ contains(matrix.target, 'windows') && '.exe' || '' }}
      # So that Windows needs no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.95.0 --profile minimal --no-self-update && rustup default 1.95.0
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"

      - name: Build the binary
        run: |
          cargo build --locked --release --target "$TARGET" --config profile.release.strip=true
          mkdir "$FOLDER" out
          cp "target/$TARGET/release/$BINARY" README.md LICENSE-APACHE LICENSE-MIT "$FOLDER"
          scripts/licenses/write "$FOLDER/LICENSES.txt" --target "$TARGET"
          "$FOLDER/$BINARY" train key-door
          if [[ $RUNNER_OS == Windows ]]; then 7z a "out/$FOLDER.zip" "$FOLDER"; else tar -czf "out/$FOLDER.tar.gz" "$FOLDER"; fi

      - name: Write the wheel's licence notices
        run: scripts/licenses/write LICENSES.txt --target "$TARGET" --no-default-features --features python
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          # On Linux it builds in a container with an older glibc, and must reuse nothing of the binary.
          args: --release --out out --target-dir target/wheel
          target: ${{ matrix.target }}
          manylinux: "2014"
          rust-toolchain: 1.95.0
      - name: Test the wheel
        run: python -m pip install out/*.whl --requirement tests/python/requirements.txt && python -m pytest
        env:
          MARKOV_LAB_BIN: ${{ github.workspace }}/${{ env.FOLDER }}/${{ env.BINARY }}

      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: out
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: out
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" out/* --draft --verify-tag --notes 'See CHANGELOG.md.'
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
