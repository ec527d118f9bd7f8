find_package(benchmark 1.7 REQUIRED)

# Clocks, counters and child processes. It knows no pool.
add_library(creel-bench-harness STATIC
  harness/child.cpp
  harness/cpus.cpp
  harness/cycle_clock.cpp
  harness/footprint.cpp
  harness/meter.cpp
  harness/perf_counter.cpp
  harness/sample.cpp
  harness/tally.cpp
)
creel_compile_options(creel-bench-harness)
target_include_directories(creel-bench-harness PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(creel-bench-harness PUBLIC Threads::Threads)

include(pools/Peers.cmake)
creel_peer_sources(asio pools/asio_services.cpp)
creel_peer_sources(folly compose/folly.cpp)
creel_peer_sources(tbb compose/tbb.cpp)

string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
string(STRIP "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${config}}" flags)
configure_file(build_facts.hpp.in bench/build_facts.hpp @ONLY)

add_executable(creel-bench
  calls.cpp
  catalog.cpp
  compose/rows.cpp
  context.cpp
  main.cpp
  pools/bare.cpp
  pools/creel.cpp
  pools/jdk.cpp
  pools/roster.cpp
  rows.cpp
  services.cpp
  workloads/conditions.cpp
  workloads/jobs.cpp
  workloads/latency.cpp
  workloads/memory.cpp
  workloads/throughput.cpp
)
creel_compile_options(creel-bench)
set_target_properties(creel-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_include_directories(creel-bench PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(creel-bench PRIVATE creel::creel creel-bench-peers benchmark::benchmark)
if(CREEL_PEERS_PREFIX)
  # Not CMake's own search path, which it drops on install, and which makes it warn of conda's copy of hwloc.
  set_target_properties(creel-bench PROPERTIES SKIP_BUILD_RPATH ON)
  target_link_options(creel-bench PRIVATE LINKER:-rpath,${CREEL_PEERS_PREFIX}/lib)
endif()
# Nothing in these is timed, and optimising them is most of their compile time.
set_source_files_properties(catalog.cpp context.cpp main.cpp pools/jdk.cpp rows.cpp PROPERTIES COMPILE_OPTIONS -O0)

if(CREEL_BUILD_TOOLS)
  add_subdirectory(sizing)
endif()
