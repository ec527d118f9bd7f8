creel_add_test(core_test LIBRARIES creel-test-support SOURCES
  suites.cpp admission_test.cpp blocking_test.cpp frozen_test.cpp future_test.cpp options_test.cpp order_test.cpp
  process_test.cpp saturation_test.cpp shutdown_test.cpp sizes_test.cpp task_test.cpp thread_test.cpp)
# Unoptimised, these are several times cheaper to build. The library itself is built as usual.
target_compile_options(core_test PRIVATE -O0)
set_target_properties(core_test PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)

# A program of its own, since it stands between creel and the system.
creel_add_test(resources_test LIBRARIES creel-test-support SOURCES
  suites.cpp system.cpp memory_test.cpp shortage_test.cpp)
target_link_options(resources_test PRIVATE LINKER:--wrap=pthread_create,--wrap=mmap,--wrap=munmap,--wrap=malloc)
