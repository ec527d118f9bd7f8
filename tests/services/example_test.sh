#!/usr/bin/env bash
# Runs examples/service: fills its pools, reads its metrics, and stops it while it is busy.
# Usage: example_test.sh SERVICE CONFIG
set -euo pipefail
work=$(mktemp -d)
pid=
trap '[[ -z $pid ]] || kill -KILL "$pid"; rm -rf "$work"' EXIT
cd "$work"

fail() {
  echo "FAILED: $*" >&2
  cat err >&2
  exit 1
}
eventually() {
  local limit=$((SECONDS + 30))
  until "$@"; do
    ((SECONDS < limit)) || fail "never true: $*"
    sleep 0.02
  done
}
reports() { [[ $(curl --silent --fail --noproxy 127.0.0.1 "$url") == *$'\n'"$1"$'\n'* ]]; }
count() { find inbox -name "*.$1" | wc -l; }

mkdir inbox
"$1" "$2" inbox 0 >out 2>err &
pid=$!
eventually grep -qs '/metrics$' err
url=$(grep -o 'http://127\.0\.0\.1:[0-9]*/metrics' err)

# Reading a named pipe holds an I/O worker until somebody writes to it. 8 workers and 32 places take 40, and
# the intake waits with one more.
mkfifo inbox/{1..50}.txt
eventually reports 'executor_active_threads{name="io"} 8'
eventually reports 'executor_queue_remaining_tasks{name="io"} 0'
waits_with_one_more() { (($(count taken) == 41)); }
eventually waits_with_one_more

kill -TERM "$pid"
for pipe in inbox/*.taken; do timeout 60 tee "$pipe" <<<"one two three" >/dev/null & done
status=0
wait "$pid" || status=$?
pid=
wait
((status == 0)) || fail "exit status $status"
grep -qx drained err || fail "no clean drain"
(($(grep -c ': 3 words$' out) == 41 && $(count 'done') == 41)) || fail "not every file that was taken was counted"
(($(count txt) == 9)) || fail "files were taken after the signal"

"$1" missing.yml inbox 0 2>err || status=$?
((status == 2)) || fail "exit status $status without a config file"
grep -q missing.yml err || fail "the missing config file was not named"
