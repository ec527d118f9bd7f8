creel_add_test(core_test LIBRARIES creel-test-support SOURCES
  suites.cpp admission_test.cpp blocking_test.cpp saturation_test.cpp shutdown_test.cpp sizes_test.cpp)
