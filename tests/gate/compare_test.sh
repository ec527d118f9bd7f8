#!/bin/bash
# compare_test.sh CREEL FAKE_BENCHMARK: runs `creel compare` as a user would, on made-up programs.
# The programs are given as text, which they expand themselves, and `expect` calls the functions.
# shellcheck disable=SC2016,SC2317
# shellcheck source=tests/command/expect.sh
source "$(dirname "$0")/../command/expect.sh"
creel=$1 fake=$2
mkdir scratch
export TMPDIR=$PWD/scratch

program() {
  printf '#!/bin/bash\n%s\n' "$2" > "$1"
  chmod +x "$1"
}
for fault in plain slow seconds missing skip zero twice; do
  program $fault "FAKE=$fault exec '$fake' \"\$@\""
done
compare() { "$creel" compare "$@"; }

# Verdicts.
expect 0 'sort.* 1.00 ms .* \+0.0% to \+0.0% .* pass.*map<a.*No regression' compare plain plain
expect 0 'map<a.* 5.00 µs +5.00 µs .* pass' compare plain seconds
expect 0 '-16.7%.* faster' compare slow plain
expect 1 'sort.*\+20.0%.* regression.*Regression: 1 of 2' compare plain slow
expect 1 '"verdict": "regression".*"old_ns": 1000000.0,.*"change": 0.(2|1999)' compare plain slow --json
expect 0 'No regression' compare plain slow --threshold 25%
expect 0 'No regression' compare plain slow --filter '^map'
expect 3 'Too noisy' compare plain slow --budget 1us
expect 3 '"verdict": "unclear".*"change": null' compare plain slow --budget 1us --json
expect 0 'Not compared.*sort' compare missing plain
expect 0 'Not compared.*sort' compare skip plain
PATH=$PWD:$PATH expect 0 'No regression' env -C / "$creel" compare plain plain --filter sort

# Benchmarks that cannot be compared.
expect 2 'sort.* is missing in NEW' compare plain missing
expect 2 'sort.* is skipped in NEW: no such device' compare plain skip
expect 2 'OLD skips every benchmark' compare skip plain --filter sort
expect 2 'several benchmarks are named sort' compare plain twice
expect 2 'sort.* a time of 0' compare plain zero
expect 2 "no benchmark that matches 'nothing'" compare plain plain --filter nothing
expect 2 'Could not compile' compare plain plain --filter '('
expect 2 '--threshold' compare plain plain --threshold 0
expect 2 '--confidence' compare plain plain --confidence 100%

# Programs that fail, at once or after a good start.
program crash 'ulimit -c 0; kill -SEGV $$'
program complain './plain "$@"; yes chatter | head -100000 >&2; echo out of luck >&2; exit 7'
program cut_off './plain "$@"; out=${*: -1}; truncate -s 300 "${out#*=}"'
program skip_later '[[ -e started ]] && exec ./skip "$@"; touch started; exec ./plain "$@"'
expect 2 'OLD \(absent\).*No such file' compare absent plain
expect 2 'NEW \(true\) is not a Google Benchmark program' compare plain true
expect 2 'NEW \(crash\) died of signal 11' compare plain crash
expect 2 'exited with status 7: out of luck' compare plain complain
expect 2 'NEW \(cut_off\) wrote unusable results.*cut off' compare plain cut_off
expect 2 'sort.*NEW \(skip_later\) skipped it' compare plain skip_later

# Nothing outlives the command. Every process inherits the lock, so it is free only once all are gone.
program hang 'trap "" TERM; sleep 600 & wait'
program litter 'sleep 600 & exec ./plain "$@"'
program interrupt 'sleep 600 & kill -TERM $PPID; wait'
program kill_parent 'kill -KILL $PPID; exec sleep 600'
expect_no_survivor() {
  expect "$1" "$2" flock lock "$creel" compare "${@:3}"
  flock --timeout 60 lock true || fail "a process survived: compare ${*:3}"
}
expect_no_survivor 2 'OLD \(hang\) did not finish within 0.3 s' hang plain --timeout 300ms
expect_no_survivor 0 'No regression' plain litter --filter sort
expect_no_survivor 143 '' plain interrupt
rmdir scratch || fail "temporary files were left"
TMPDIR=$PWD expect_no_survivor 137 '' plain kill_parent

finish
