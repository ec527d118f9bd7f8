creel_add_test(sizing_test SOURCES replay_test.cpp simulator_test.cpp trace_test.cpp tuner_test.cpp
  LIBRARIES creel::sizing)
target_compile_definitions(sizing_test PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}")

add_test(NAME sizing_commands
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/commands_test.sh $<TARGET_FILE:creel-cli> $<BOOL:${CREEL_WITH_YAML}>)
set_tests_properties(sizing_commands PROPERTIES TIMEOUT 600)
