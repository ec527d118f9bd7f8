#!/bin/bash
# Sourced by the shell tests of the creel command. They run in an empty folder, and end with `finish`.

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder" || exit 1
failures=0

fail() {
  echo "FAILED: $*"
  failures=$((failures + 1))
}

# expect CODE PATTERN COMMAND...: the exit code, and a match in stdout or, for code 2, in stderr's one line.
expect() {
  local code=$1 pattern=$2 result=0 text
  shift 2
  "$@" > stdout.txt 2> stderr.txt || result=$?
  text=$(< stdout.txt)
  if ((code == 2)); then
    text=$(< stderr.txt)
    [[ $text == creel:* && $text != *$'\n'* ]] || fail "$*: the error is not one line"
  fi
  [[ $result == "$code" && $text =~ $pattern ]] ||
    fail "$*: expected exit $code and '$pattern', but got $result: $(cat stdout.txt stderr.txt)"
}

finish() { exit $((failures > 0)); }
