name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    name: ${{ matrix.os }}, VS Code ${{ matrix.vscode }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        # The oldest is `engines.vscode` in package.json.
        vscode: [stable, 1.110.0]
    env:
      GCLENS_TEST_HOST: desktop
      GCLENS_VSCODE_VERSION: ${{ matrix.vscode }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 26
          cache: npm
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      - if: runner.os == 'Linux'
        run: xvfb-run --auto-servernum --server-args='-screen 0 1920x1200x24' npm test
      - if: runner.os != 'Linux'
        run: npm test
      - if: failure()
        uses: actions/upload-artifact@v6
        with:
          name: screenshots-${{ matrix.os }}-${{ matrix.vscode }}
          path: .vscode-test/*.png
          include-hidden-files: true
          if-no-files-found: ignore
