#!/bin/bash
# compare_revision_test.sh CREEL FAKE_BENCHMARK: runs tools/compare-revision in a made-up repository, whose
# build only copies those two programs.
script=$(readlink -f "$(dirname "$0")/../../tools/compare-revision")
# shellcheck source=tests/command/expect.sh
source "$(dirname "$0")/../command/expect.sh"
unset "${!GIT_@}"

mkdir tools
cp "$script" tools/
cat > CMakeLists.txt << TEXT
cmake_minimum_required(VERSION 4.4)
project(fake NONE)
file(MAKE_DIRECTORY \${PROJECT_BINARY_DIR}/bin)
add_custom_target(creel-bench cp \${PROJECT_SOURCE_DIR}/bench bin/creel-bench)
add_custom_target(creel-cli ln -sf "$1" bin/creel)
TEXT
fake=$2
write_bench() {
  printf '#!/bin/bash\nFAKE=%s exec %q "$@"\n' "$1" "$fake" > bench
  chmod +x bench
}
write_bench plain
git init -q
git add .
git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm 'The baseline'

# exits CODE PATTERN ARGUMENT...: for failures that come after the build's own output.
exits() {
  local result=0
  tools/compare-revision "${@:3}" > output.txt 2>&1 || result=$?
  [[ $result == "$1" && $(< output.txt) =~ $2 ]] || fail "${*:3}: got $result: $(< output.txt)"
}

expect 0 'No regression' tools/compare-revision HEAD --filter sort
exits 2 "no benchmark that matches '\^gate/'" HEAD
write_bench slow
expect 1 'sort.*\+20.0%.* regression' tools/compare-revision HEAD --filter=sort
expect 0 'No regression' tools/compare-revision HEAD --filter sort --threshold 25%
rm bench
exits 2 'failed: cmake --build' HEAD
expect 2 "'nowhere' is no commit" tools/compare-revision nowhere
expect 2 'name a revision' tools/compare-revision --budget 1s

finish
