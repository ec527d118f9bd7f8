creel_add_test(compose_test LIBRARIES creel-test-support SOURCES
  then_test.cpp when_test.cpp coroutine_test.cpp parallel_for_test.cpp)
