get_property(libraries GLOBAL PROPERTY CREEL_LIBRARIES)
list(JOIN libraries " " libraries)

foreach(way find_package pkg_config add_subdirectory fetch_content deb tarball headers thread_sanitizer
            address_sanitizer)
  add_test(NAME install.${way} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/consume ${way} ${PROJECT_BINARY_DIR})
  set_tests_properties(install.${way} PROPERTIES TIMEOUT 600 LABELS install ENVIRONMENT
    "CXX=${CMAKE_CXX_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR};CREEL_LIBRARIES=${libraries}")
endforeach()

add_test(NAME readme_example
  COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/readme_example.cmake)
