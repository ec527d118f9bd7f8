creel_add_test(services_test SOURCES scheduler_test.cpp serial_executor_test.cpp timings_test.cpp
  LIBRARIES creel-test-support)

if(CREEL_WITH_PROMETHEUS)
  target_sources(services_test PRIVATE prometheus_test.cpp)
  target_link_libraries(services_test PRIVATE creel::prometheus prometheus-cpp::pull)
  # Where `tools/dev setup` unpacks promtool.
  set_tests_properties(services_test PROPERTIES
    ENVIRONMENT_MODIFICATION PATH=path_list_append:${PROJECT_SOURCE_DIR}/.cache/promtool/usr/bin)
endif()
