creel_add_test(queues_test SOURCES contract_test.cpp LIBRARIES creel-test-support)
if(CREEL_WITH_MOODYCAMEL)
  target_link_libraries(queues_test PRIVATE creel::moodycamel)
  # g++ warns of moodycamel's fences.
  target_compile_options(queues_test PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
endif()
