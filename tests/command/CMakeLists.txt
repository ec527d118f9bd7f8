creel_add_test(flag_values_test SOURCES values_test.cpp LIBRARIES creel-cli-support)

add_test(NAME topology_command COMMAND ${CMAKE_COMMAND}
  -DCREEL=$<TARGET_FILE:creel-cli> -DWITH_HWLOC=${CREEL_WITH_HWLOC} -P ${CMAKE_CURRENT_SOURCE_DIR}/topology.cmake)
