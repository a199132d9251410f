#!/usr/bin/env bash
# Prints the project's version, which is the only one that pom.xml indents by two spaces.
set -euo pipefail
sed -n 's|^  <version>\(.*\)</version>$|\1|p' "$(dirname "$0")/../../pom.xml"
