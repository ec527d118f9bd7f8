creel_add_test(bench_harness_test SOURCES harness_test.cpp perf_counter_test.cpp LIBRARIES creel-bench-harness)

# Every row on every pool, in tiny sizes. Each sample checks that its tasks ran exactly once.
set(smoked .)
if(CMAKE_CROSSCOMPILING)
  # An emulator translates the code anew in each sample's process, so the peers run in one row only.
  set(smoked "/creel/|^flood/1x2/")
endif()
add_test(NAME bench_smoke COMMAND creel-bench --smoke --benchmark_filter=${smoked})
set_tests_properties(bench_smoke PROPERTIES TIMEOUT 600 PROCESSORS 2)

if(CREEL_BUILD_TOOLS AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME bench_run COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/run_test.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  set_tests_properties(bench_run PROPERTIES TIMEOUT 600)
endif()
