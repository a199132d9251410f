#!/usr/bin/env bash
# Runs scan or terraform guard with the action's inputs, and exits as Upshift does.
set -euo pipefail

refuse() {
  echo "::error::$1"
  exit 2
}

add_option() {
  [ -z "$2" ] || arguments+=("$1=$2")
}

add_lines() {
  while IFS= read -r line; do
    line=${line%$'\r'}
    [ -z "$line" ] || arguments+=("$line")
  done <<<"$1"
}

case $INPUT_COMMAND in
  scan)
    [ -n "$INPUT_TO" ] || refuse "The command scan needs the input 'to', such as '1.36'."
    [ -z "$INPUT_PLAN$INPUT_EXPECT_CLUSTER" ] || refuse "The inputs 'plan' and 'expect-cluster' are only for guard."
    arguments=(scan "--to=$INPUT_TO")
    files=$INPUT_PATHS
    ;;
  guard)
    [ -n "$INPUT_PLAN" ] || refuse "The command guard needs the input 'plan'."
    [ -z "$INPUT_TO" ] || refuse "The input 'to' is only for scan."
    arguments=(terraform guard)
    add_option --expect-cluster "$INPUT_EXPECT_CLUSTER"
    files=$INPUT_PLAN
    ;;
  *) refuse "The input 'command' must be scan or guard." ;;
esac
add_option --baseline "$INPUT_BASELINE"
add_option --fail-on "$INPUT_FAIL_ON"
add_option --output "$INPUT_FORMAT"
add_lines "$INPUT_ARGUMENTS"
arguments+=(--)
add_lines "$files"

[[ $INPUT_REPORT != *$'\n'* ]] || refuse "The input 'report' must be one line."
result=$(mktemp "$RUNNER_TEMP/upshift-report.XXXXXX")

# The report quotes the scanned files, whose text the runner must not take for workflow commands.
token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$token"
code=0
"$INPUT_EXECUTABLE" "${arguments[@]}" >"$result" 2>"$result.errors" </dev/null || code=$?
cat "$result" "$result.errors"
printf '\n::%s::\n' "$token"

# Only now, because the report's file may be the baseline, or lie in a folder that was scanned.
if [ -n "$INPUT_REPORT" ] && [[ $code == [034] ]]; then
  mkdir -p -- "$(dirname -- "$INPUT_REPORT")"
  cp -- "$result" "$INPUT_REPORT"
  result=$INPUT_REPORT
fi
[ "$INPUT_FORMAT" != markdown ] || cat -- "$result" >>"$GITHUB_STEP_SUMMARY"
printf 'exit-code=%s\nreport=%s\n' "$code" "$result" >>"$GITHUB_OUTPUT"
exit "$code"
