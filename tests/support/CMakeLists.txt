# An object library, so that every program that links it gets the watchdog.
add_library(creel-test-support OBJECT checks.cpp freezer.cpp process.cpp steering.cpp)
creel_test_options(creel-test-support)
if(CREEL_PRECOMPILE_GTEST)
  target_precompile_headers(creel-test-support REUSE_FROM creel-gtest-header)
endif()
if(CMAKE_CROSSCOMPILING_EMULATOR)
  target_compile_definitions(creel-test-support PUBLIC CREEL_TEST_EMULATED)
endif()
