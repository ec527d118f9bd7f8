creel_add_test(report_test SOURCES page_test.cpp LIBRARIES creel-page)

add_test(NAME report_command COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/report_test.sh $<TARGET_FILE:creel-cli>)
