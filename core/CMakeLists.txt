creel_public_headers(creel)
target_include_directories(creel PRIVATE ${PROJECT_SOURCE_DIR})
target_sources(creel PRIVATE
  src/box.cpp src/continuation.cpp src/duration_text.cpp src/errors.cpp src/executor.cpp src/future_state.cpp
  src/options.cpp src/stats.cpp src/thread_times.cpp src/trace_recorder.cpp

  src/pool/callbacks.cpp src/pool/crew.cpp src/pool/door.cpp src/pool/lifecycle.cpp src/pool/policy.cpp
  src/pool/pool.cpp src/pool/sweep.cpp src/pool/thread_setup.cpp

  src/compose/coroutine.cpp src/compose/follow.cpp src/compose/gathering.cpp src/compose/invoke.cpp
  src/compose/parallel_for.cpp src/compose/suspension.cpp

  src/services/drain.cpp src/services/histogram.cpp src/services/refusal.cpp src/services/scheduler.cpp
  src/services/serial_executor.cpp src/services/stopwatch.cpp src/services/strand.cpp src/services/tick_clock.cpp
  src/services/timetable.cpp)
# g++ warns of moodycamel's fences; buffer.hpp tells ThreadSanitizer what they order.
target_compile_options(creel PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)

if(CREEL_WITH_YAML)
  add_subdirectory(config)
endif()
if(CREEL_WITH_PROMETHEUS)
  add_subdirectory(prometheus)
endif()
