#!/usr/bin/env bash
# bench/run and creel-bench as a user runs them. Arguments: the source and build folders.
set -u
run=("$1/bench/run" --no-build --build "$2" --json results.json)
bench=$2/bin/creel-bench
# shellcheck source=tests/command/expect.sh
source "$1/tests/command/expect.sh"

# refused PATTERN COMMAND...
refused() {
  local result=0
  "${@:2}" > output.txt 2>&1 || result=$?
  [[ $result == 2 && $(< output.txt) =~ $1 ]] || fail "${*:2}: exit $result: $(< output.txt)"
}

expect 0 '\| flood/1x1 \| creel \| ns \| [0-9.]+ \| mutex \| [0-9.]+ \| [0-9.]+x \| [0-9.]+ to [0-9.]+x \| 5x \|' \
  "${run[@]}" --markdown --rounds 6 --filter '^flood/1x1/(creel|mutex)/'
expect 0 'start_p50_ns .* mutex .*under 6 rounds.*context_switches' \
  "${run[@]}" --pools --rounds 1 --filter '^paced/5us/(creel|mutex)/'
expect 0 '_median' "$bench" --benchmark_repetitions=4 '--benchmark_filter=^call/state/'
expect 0 '^gate/' "$bench" --benchmark_list_tests '--benchmark_filter=^gate/'

refused 'Failed to match' "${run[@]}" --filter nothing_of_this_name
refused 'takes a number' "${run[@]}" --rounds many
refused 'unknown argument' "${run[@]}" --fast
refused 'needs a value' "${run[@]}" --filter
refused 'cannot write' "${run[@]}" --json no/such/folder.json
refused 'unknown or incomplete argument' "$bench" --fast
refused 'takes a number' "$bench" --rounds=0
finish
