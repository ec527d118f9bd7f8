add_executable(service service.cpp)
creel_compile_options(service)
target_link_libraries(service PRIVATE creel::config creel::prometheus prometheus-cpp::pull)
if(CREEL_BUILD_TESTS)
  add_test(NAME service COMMAND ${PROJECT_SOURCE_DIR}/tests/services/example_test.sh
    $<TARGET_FILE:service> ${CMAKE_CURRENT_SOURCE_DIR}/service.yml)
  set_tests_properties(service PROPERTIES TIMEOUT 120)
endif()
