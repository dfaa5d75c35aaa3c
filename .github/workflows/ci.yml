name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          # The test editor runs on this version.
          node-version: 24
          cache: npm
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/knowhow-dev
            ~/.cargo/registry
            target
          key: tools-${{ runner.os }}-${{ hashFiles('Cargo.lock', 'scripts/lib/*.mjs') }}
          restore-keys: tools-${{ runner.os }}-
      - name: Lint, build the .vsix and test it
        run: .ci/run
      - uses: actions/upload-artifact@v4
        with:
          name: knowhow-vsix
          path: knowhow.vsix
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: screenshots
          path: test-results
