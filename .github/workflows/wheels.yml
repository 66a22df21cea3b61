# Builds the Python package's wheels and checks each system's own graphics API. It publishes nothing.
name: Wheels

on:
  push:
    tags: ["v*"]
  workflow_dispatch:
    inputs:
      level:
        description: How much the conformance example checks
        type: choice
        options: [sample, broad, full]
        default: broad

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  wheel:
    name: ${{ matrix.os }}, ${{ matrix.backend }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 240
    strategy:
      fail-fast: false
      matrix:
        include:
          # The runners' adapters are lavapipe, a virtual Metal device, and WARP.
          - { os: ubuntu-latest, backend: vulkan, options: --zig --compatibility manylinux2014 }
          - { os: macos-latest, backend: metal, options: "" }
          - { os: windows-latest, backend: dx12, options: "" }
    env:
      RUSTUP_TOOLCHAIN: stable
      WGPU_BACKEND: ${{ matrix.backend }}
    steps:
      - name: Keep the licences' symbolic links
        if: runner.os == 'Windows'
        run: git config --global core.symlinks true
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10" # The oldest that the wheel is for.
      - name: Install Rust and maturin
        id: tools
        run: |
          rustup toolchain install stable --profile minimal --no-self-update
          python -m pip install 'maturin[zig]>=1.17,<2'
      - name: Install a Vulkan driver
        if: runner.os == 'Linux'
        run: |
          source scripts/setup.sh
          install_packages mesa-vulkan-drivers libvulkan1

      - name: Build the wheel
        working-directory: python
        run: maturin build --release --out ../target/dist/python ${{ matrix.options }}
      - uses: actions/upload-artifact@v6
        with:
          name: wheel-${{ runner.os }}
          path: target/dist/python/*.whl
          if-no-files-found: error
      - name: Run the README's example from the wheel
        run: |
          python -m pip install --only-binary :all: target/dist/python/*.whl
          source scripts/setup.sh
          source scripts/packages.sh
          run_script_example python target/example.py python -I

      # A report is of most use where something has failed.
      - name: Run the conformance example
        id: conformance
        if: ${{ !cancelled() && steps.tools.outcome == 'success' }}
        env:
          LEVEL: ${{ inputs.level || 'broad' }}
        run: cargo run --locked --release --example conformance -- --level "$LEVEL" | tee conformance.md "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() && steps.conformance.outcome != 'skipped' }}
        with:
          name: conformance-${{ runner.os }}
          path: conformance.md
