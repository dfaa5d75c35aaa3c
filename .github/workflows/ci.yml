name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    name: Lint, build and test on Linux
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - name: Compare the tag with the version
        if: github.ref_type == 'tag'
        run: |
          version=$(jq -r .version package.json)
          if [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but package.json has the version $version."
            exit 1
          fi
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
      # Ubuntu forbids by default the namespace that keeps the editor and the agents under test offline.
      - name: Allow user namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Lint, build the .vsix and test it
        run: .ci/run
      - name: Pack the command
        run: npm pack
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: |
            knowhow.vsix
            knowhow-*.tgz
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: screenshots
          path: test-results

  # The WASM is the same everywhere, so these jobs test the very tarball that users get, and need no Rust.
  systems:
    name: Install and set up on ${{ matrix.os }}
    needs: check
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - name: Install the command
        run: |
          npm install --global ./knowhow-*.tgz
          knowhow -C examples list
      - name: Test init, uninstall, the launchers and the commands that setup writes
        env:
          KNOWHOW_SETUP_TESTS_ONLY: "1"
        run: |
          tar -xzf knowhow-*.tgz --strip-components=1 package/dist
          npm ci --ignore-scripts
          npx vitest run --project node tests/setup

  release:
    name: Publish the .vsix and the tarball
    if: github.ref_type == 'tag'
    needs: check
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - name: Create the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum knowhow.vsix knowhow-*.tgz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes knowhow.vsix knowhow-*.tgz SHA256SUMS
