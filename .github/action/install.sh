#!/usr/bin/env bash
# Downloads the bundle of the action's own version from the releases of GH_REPO, checks it, and unpacks it.
set -euo pipefail

case $RUNNER_OS-$RUNNER_ARCH in
  Linux-X64) platform=linux-amd64 ;;
  Linux-ARM64) platform=linux-arm64 ;;
  macOS-X64) platform=macos-amd64 ;;
  macOS-ARM64) platform=macos-arm64 ;;
  *)
    echo "::error::Upshift has no bundle for $RUNNER_OS on $RUNNER_ARCH. Use a Linux or macOS runner."
    exit 2
    ;;
esac
version=$("$(dirname "$0")/version.sh")
bundle=upshift-$version-$platform.tar.gz
executable=$RUNNER_TEMP/upshift-$version/bin/upshift

if [ ! -x "$executable" ]; then
  cd "$(mktemp -d "$RUNNER_TEMP/upshift-download.XXXXXX")"
  gh release download "v$version" --pattern "$bundle" --pattern SHA256SUMS
  grep -F "  $bundle" SHA256SUMS | shasum -a 256 --check
  tar -xzf "$bundle" -C "$RUNNER_TEMP"
fi
echo "executable=$executable" >>"$GITHUB_OUTPUT"
