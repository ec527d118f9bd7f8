#!/bin/bash
# commands_test.sh CREEL WITH_YAML: runs `creel simulate` and `creel tune` as a user would.
fixtures=$(dirname "$(readlink -f "$0")")
# shellcheck source=tests/command/expect.sh
source "$fixtures/../command/expect.sh"
creel=$1 with_yaml=$2
cp "$fixtures/slow-tasks.csv" trace.csv
load=(--rate 1000 --cpu 100us --blocked 4ms --tasks 5000 --cpus 2)
costs=(--thread-start 50us --wake-up 10us)
simulate() { "$creel" simulate "$@"; }
tune() { "$creel" tune "${costs[@]}" "$@"; }

# Predictions.
pool=(--core 2 --max 4 --capacity 5 --on-saturation caller_runs)
expect 0 '13 accepted, 0 rejected, 0 dropped, 2 run by the caller' simulate --trace trace.csv "${pool[@]}" --closed-loop
expect 0 '"accepted": 9,.*"caller_ran": 6,.*"largest_pool_size": 4,.*"wait_us".*"p99"' \
  simulate --trace trace.csv "${pool[@]}" --json
expect 0 'Workers +2 at most.*never grew.*faster than it is done' \
  simulate "${load[@]}" --core 2 --max 9 --growth queue_first
expect 0 'Workers +9 at most' simulate "${load[@]}" --core 2 --max 9
[[ $(simulate "${load[@]}") == "$(simulate "${load[@]}")" ]] || fail "one seed gave two answers"
[[ $(simulate "${load[@]}") != "$(simulate "${load[@]}" --seed 2)" ]] || fail "two seeds gave one answer"

# Advice.
expect 0 'the fewest workers.*0\.5x.*1\.3x[^x]* met.*2x.* missed' tune "${load[@]}" --p99 25ms
tune "${load[@]}" --p99 25ms --report tune.html > stdout.txt
grep -q 'Chosen: ' tune.html || fail "the report marks no choice"
expect 0 '"core_size".*"max_size".*"queue_capacity".*"predicted"' \
  tune "${load[@]}" --p99 25ms -o pool.yml --json
if ((with_yaml)); then
  first_mean() { grep -m1 -o '"mean.*' stdout.txt; }
  tuned=$(first_mean)
  expect 0 '"mean"' simulate "${load[@]}" "${costs[@]}" --config pool.yml --section pool --json
  [[ $tuned == "$(first_mean)" ]] || fail "pool.yml is not the pool that was tuned"
  expect 0 'core 2, max 4, capacity 5.*9 accepted' \
    simulate --trace trace.csv --config "$fixtures/../config/application.yml" --section spring.thread
  expect 2 'pool.yml: io: the file has no such section' simulate "${load[@]}" --config pool.yml --section io
else
  expect 2 'yaml-cpp' simulate "${load[@]}" --config pool.yml
fi
expect 0 'on a real pool.*Predicted .*ms.*Measured .*s' tune "${load[@]}" --p99 40ms --verify --verify-for 200ms
expect 0 'only because the trace ends' tune --trace trace.csv --p99 1m
expect 1 "tasks' own p99 is 20s" tune --trace trace.csv --p99 1s -o none.yml
[[ ! -e none.yml ]] || fail "a config was written for a goal that cannot be met"
expect 1 '"limit": "cpus".*needs [34]\.[0-9]+ CPUs' tune --rate 1000 --cpu 3ms --tasks 5000 --cpus 2 --p99 1h --json
expect 1 'more than 3 threads' tune "${load[@]}" --p99 25ms --max-threads 3

# Bad input.
printf 'arrival_us,cpu_us,blocked_us\n0,1,1\n1,x,1\n' > bad.csv
expect 2 "bad.csv:3: cpu_us is 'x'" simulate --trace bad.csv
expect 2 'give a load' simulate --core 2
expect 2 'needs --cpu or --blocked' simulate --rate 5
expect 2 'excludes' simulate --trace trace.csv --rate 5
expect 2 'excludes' simulate --trace trace.csv --config pool.yml --core 2
expect 2 'max_size is 1, below core_size 2' simulate --trace trace.csv --core 2 --max 1
expect 2 'cpus is 0' simulate --trace trace.csv --cpus 0
expect 2 '--p99' tune --trace trace.csv
expect 2 "--p99: '20' is not a duration" tune --trace trace.csv --p99 20
expect 2 'headroom must be at least 1' tune --trace trace.csv --p99 1m --headroom 0.3
expect 2 'cannot write no/pool.yml' tune --trace trace.csv --p99 1m -o no/pool.yml
expect 2 'same file' tune --trace trace.csv --p99 1m -o ./trace.csv
cmp trace.csv "$fixtures/slow-tasks.csv" || fail "the trace was overwritten"

finish
