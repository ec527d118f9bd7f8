creel_add_test(services_test SOURCES serial_executor_test.cpp timings_test.cpp LIBRARIES creel-test-support)
