creel_add_test(results_test SOURCES results_test.cpp statistics_test.cpp LIBRARIES creel-results creel-statistics)
