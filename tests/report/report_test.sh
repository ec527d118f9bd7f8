#!/bin/bash
# report_test.sh CREEL: runs `creel report` as a user would, on made-up results.
results=$(readlink -f "$(dirname "$0")/results.json")
# shellcheck source=tests/command/expect.sh
source "$(dirname "$0")/../command/expect.sh"
creel=$1
cp "$results" results.json

expect 0 '1 met, 1 unclear.*Failed benchmarks: 1.*Wrote report.html' "$creel" report results.json
sed -e '/<script>/,$d' -e 's/<\/t[dh]>/|/g' -e 's/<t[dh] [^>]*>//g' report.html > page.txt
shows() { grep -qE -- "$1" page.txt || fail "the page lacks $1"; }

# The first chart has the default pool alone, and a losing row is drawn too.
shows 'chart-1.*"bars":\[\{"label":"flood/1x2: 8.00[^"]* tbb","mark":5.0,"tone":"good","value":8.0\}\]'
shows 'chart-2.*"label":"flood/1x2 creel_sharded: 1.60[^"]* tbb","mark":2.0'
shows 'chart-3.*"value":0.5\}'
shows 'job/hash\|asio\|.*FAILED: no disk'
shows 'One submitter.*"points":\[\{"x":4.0,"y":500.0\},\{"x":8.0,"y":700.0\}\]'
shows 'As many submitters.*"points":\[\{"x":4.0,"y":600.0\}\]'
shows 'paced/5us: submit to start.*"name":"mutex".*\{"x":2.0,"y":30000.0\}'
shows 'submit to start\|900 ns\|2.00 µs\|30.0 µs\|40.0 µs\|5.00 ms\|'
# A counter that read 0 is 0, and one that was not read is unavailable.
shows 'flood/1x2\|creel\|20.0\|unavailable\|0\|unavailable\|unavailable\|61.0\|unavailable\|'
shows 'Machine: Made-up &#60;CPU&#62;, 8 CPUs'
shows 'tree/&#60;i&#62;'
! grep -qE '<i>|<CPU>|the submit call' page.txt || fail "the page has markup from the results, or an empty chart"

expect 0 '"format_version": 1.*"verdict": "met".*"ratio": 8.0,.*"ratio_low": null.*"error": "no disk"' \
  "$creel" report results.json -o other.html --json
cmp report.html other.html || fail "the same results gave another page"

# Bad input leaves the page and the results as they were.
head -c 500 results.json > cut.json
echo '{"name": "a package"}' > foreign.json
sed 's/creel_bench_format/other/' results.json > other_program.json
sed 's/"creel_bench_format": "1"/"creel_bench_format": "2"/' results.json > newer.json
echo '{"context": {"creel_bench_format": "1"}, "benchmarks": []}' > none.json
expect 2 'absent.json: No such file' "$creel" report absent.json
expect 2 'cut.json: cut off' "$creel" report cut.json
expect 2 "foreign.json: not Google Benchmark's" "$creel" report foreign.json
expect 2 "other_program.json: .*not creel-bench's" "$creel" report other_program.json
expect 2 'newer.json: .*format' "$creel" report newer.json
expect 2 'none.json: .*no benchmark' "$creel" report none.json
expect 2 'cannot write absent/page.html' "$creel" report results.json -o absent/page.html
expect 2 'would overwrite the results' "$creel" report results.json -o ./results.json
cmp report.html other.html || fail "the page was changed"
cmp results.json "$results" || fail "the results were changed"

finish
