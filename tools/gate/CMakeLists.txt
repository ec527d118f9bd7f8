add_library(creel-gate STATIC compare.cpp interleave.cpp launcher.cpp output.cpp program.cpp verdict.cpp)
creel_compile_options(creel-gate)
target_link_libraries(creel-gate
  PUBLIC creel::creel creel-results creel-statistics
  PRIVATE nlohmann_json::nlohmann_json)
