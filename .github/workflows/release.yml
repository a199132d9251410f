# A tag vVERSION makes a draft release with the bundles, the plain archive and their checksums.
# A run that is started by hand builds and tries them, and releases nothing.
name: Release

on:
  push:
    tags: ['v*']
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
        # On macOS, Java 17 cannot use a class archive after the bundle has moved.
        include:
          - {platform: linux-amd64, runner: ubuntu-24.04, java: '17'}
          - {platform: linux-arm64, runner: ubuntu-24.04-arm, java: '17'}
          - {platform: macos-amd64, runner: macos-15-intel, java: '21'}
          - {platform: macos-arm64, runner: macos-15, java: '21'}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    env:
      PLATFORM: ${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Read the version
        run: |
          version=$(.github/action/version.sh)
          if [ "$GITHUB_REF_TYPE" = tag ] && [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "::error::The tag must be v$version, as in pom.xml."
            exit 1
          fi
          echo "VERSION=$version" >>"$GITHUB_ENV"
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: ${{ matrix.java }}
      - name: Run the quick tests
        if: matrix.platform == 'linux-amd64'
        run: mvn --batch-mode --no-transfer-progress test
      - name: Build
        run: |
          mvn --batch-mode --no-transfer-progress -Dquick -DskipTests -Pbundle package
          mkdir dist
          cp "target/upshift-$VERSION-$PLATFORM.tar.gz" dist
          [ "$PLATFORM" != linux-amd64 ] || cp "target/upshift-$VERSION.tar.gz" dist
      - name: Run the demo from the bundle
        env:
          UPSHIFT_JAVA_OPTS: -Xshare:on
        run: |
          tar -xzf "dist/upshift-$VERSION-$PLATFORM.tar.gz" -C "$RUNNER_TEMP"
          "$RUNNER_TEMP/upshift-$VERSION/bin/upshift" demo
      - name: Try the action with the bundle
        uses: ./
        with:
          executable: ${{ runner.temp }}/upshift-${{ env.VERSION }}/bin/upshift
          command: guard
          plan: src/test/resources/terraform/a-clean-upgrade.json
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist/*
          if-no-files-found: error

  release:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: Write the checksums
        working-directory: dist
        run: sha256sum -- *.tar.gz >SHA256SUMS
      - name: Make a draft release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          awk -v version="${GITHUB_REF_NAME#v}" '/^## / { wanted = ($2 == version); next } wanted' CHANGELOG.md >notes.md
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --title "Upshift ${GITHUB_REF_NAME#v}" \
            --notes-file notes.md dist/*
