creel_add_test(report_test SOURCES page_test.cpp LIBRARIES creel-page)
