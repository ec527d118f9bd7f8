creel_add_test(gate_test SOURCES decision_test.cpp LIBRARIES creel-gate)

find_package(benchmark REQUIRED)
add_executable(fake_benchmark fake_benchmark.cpp)
creel_compile_options(fake_benchmark)
target_link_libraries(fake_benchmark PRIVATE benchmark::benchmark)

add_test(NAME compare_command
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compare_test.sh $<TARGET_FILE:creel-cli> $<TARGET_FILE:fake_benchmark>)
set_tests_properties(compare_command PROPERTIES TIMEOUT 600)
