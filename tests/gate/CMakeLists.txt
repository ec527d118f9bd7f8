creel_add_test(gate_test SOURCES decision_test.cpp LIBRARIES creel-gate)

find_package(benchmark REQUIRED)
add_executable(fake_benchmark fake_benchmark.cpp)
creel_compile_options(fake_benchmark)
target_link_libraries(fake_benchmark PRIVATE benchmark::benchmark)

foreach(script compare compare_revision)
  add_test(NAME ${script}_command
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script}_test.sh $<TARGET_FILE:creel-cli> $<TARGET_FILE:fake_benchmark>)
  set_tests_properties(${script}_command PROPERTIES TIMEOUT 600)
endforeach()
