#!/usr/bin/env bash
# Adds a Java runtime and a class archive to the plain archive, and packs them beside it as NAME-OS-ARCH.tar.gz.
# Usage: bundle.sh JDK PLAIN_ARCHIVE
set -euo pipefail

jdk=$1
plain=$2
name=$(basename "$plain" .tar.gz)

# java.net.http is the Kubernetes client's transport, and the AWS SDK parses EC2's and STS's answers with java.xml.
# Jackson and fabric8 refer to java.sql's types, and the diff library logs with java.logging.
# TLS finds elliptic curves in jdk.crypto.ec as a service, so no class refers to it.
# java.base has the CA certificates, the time zones, and the only locales that Upshift formats in.
readonly modules=java.base,java.logging,java.net.http,java.sql,java.xml,jdk.crypto.ec

fail() {
  echo "Error: $1" >&2
  exit 1
}

case $(uname -s) in
  Linux) os=linux owner=(--owner=0 --group=0) ;;
  Darwin) os=macos owner=(--uid 0 --gid 0 --no-mac-metadata) ;;
  *) fail "A bundle can be built only on Linux or macOS." ;;
esac
# The JDK's architecture, which under emulation is not the machine's.
case $(sed -n 's/^OS_ARCH="\(.*\)"$/\1/p' "$jdk/release") in
  x86_64 | amd64) arch=amd64 ;;
  aarch64 | arm64) arch=arm64 ;;
  *) fail "A bundle can be built only with a JDK for amd64 or arm64, and $jdk is neither." ;;
esac
bundle=${plain%.tar.gz}-$os-$arch.tar.gz
rm -f "$bundle"

# Not under target/, because Java 17 archives nothing from a path with a space.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/built"
tar -xzf "$plain" -C "$work/built"
home=$work/built/$name

# Uncompressed modules load faster, and pack smaller in the end. Their licences go to runtime/legal.
"$jdk/bin/jlink" --add-modules "$modules" --strip-java-debug-attributes --no-header-files --no-man-pages \
  --output "$home/runtime"

# The launcher makes the archive as on a user's first run, so that it has exactly the flags and paths of later runs.
# For status, it includes the clients.
unset UPSHIFT_HOME UPSHIFT_JAVA_OPTS
export XDG_CACHE_HOME=$work/cache
touch "$home/upshift.jar"
touch -r "$home/upshift.jar" "$home"/lib/*.jar
"$home/bin/upshift" status --help >/dev/null
archive=runtime/upshift-$(date -r "$home/upshift.jar" +%s).jsa
mv "$XDG_CACHE_HOME"/upshift/*.jsa "$home/$archive"
[ -s "$home/$archive" ] || fail "The class archive could not be made. Run dev.upshift.cli.WarmUp to see why."
chmod 644 "$home/$archive"

mv "$work/built" "$work/moved here"
home="$work/moved here/$name"
UPSHIFT_JAVA_OPTS="-Xshare:on -Xlog:class+load" "$home/bin/upshift" --version >"$work/classes" 2>&1 || true
if ! grep -q 'dev.upshift.cli.Main source: shared objects file' "$work/classes"; then
  [ "$os" = macos ] || fail "The class archive does not work once the bundle has moved: $(tail -n 5 "$work/classes")"
  echo "Warning: This JDK cannot move a class archive, so the bundle makes one on its first run. JDK 21 can." >&2
  rm "$home/$archive"
fi

tar -czf "$work/bundle" "${owner[@]}" --numeric-owner -C "$work/moved here" "$name"
mv "$work/bundle" "$bundle"
echo "Built $bundle ($(($(wc -c <"$bundle") / 1000000)) MB)"
