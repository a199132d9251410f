#!/usr/bin/env bash
# Run by `mvn test -Dquick -Pfuzz`: fuzz.sh CLASSPATH SECONDS [PARSER...]. Findings go to target/fuzz.
set -euo pipefail
classpath=$1 seconds=$2
shift 2
seeds=src/test/resources/fuzz
# shellcheck disable=SC2046
[ $# -gt 0 ] || set -- $(ls "$seeds")

export AWS_EC2_METADATA_DISABLED=true AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test
export AWS_ENDPOINT_URL=http://127.0.0.1:1 KUBECONFIG=/nonexistent
failed=0
for parser in "$@"; do
  work=target/fuzz/$parser
  mkdir -p "$work/corpus"
  if java -Xmx512m -Dfuzz.parser="$parser" -cp "$classpath" com.code_intelligence.jazzer.Jazzer \
    --target_class=dev.upshift.fuzz.FuzzTarget --reproducer_path="$work" \
    --instrumentation_includes='dev.upshift.**' --custom_hook_includes='dev.upshift.**' \
    -max_total_time="$seconds" -timeout=10 -artifact_prefix="$work/" "$work/corpus" "$seeds/$parser" >"$work/log" 2>&1; then
    echo "$parser: $(grep '^Done' "$work/log")"
  else
    echo "$parser: a crash or a hang. See $work/log."
    failed=1
  fi
done
exit $failed
