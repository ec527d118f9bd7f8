find_package(GTest REQUIRED)
if(CREEL_PRECOMPILE_GTEST)
  creel_precompile_gtest()
endif()

add_subdirectory(affinity)
add_subdirectory(config)

if(CREEL_BUILD_TOOLS)
  add_subdirectory(command)
  add_subdirectory(results)
  add_subdirectory(report)
  add_subdirectory(gate)
endif()
