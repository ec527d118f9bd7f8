find_package(CLI11 2 REQUIRED)

# What the subcommands share, apart from the command line itself.
add_library(creel-cli-support STATIC progress.cpp values.cpp)
creel_compile_options(creel-cli-support)
target_include_directories(creel-cli-support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(creel-cli-support PUBLIC creel::creel)

add_executable(creel-cli
  command_line.cpp
  compare.cpp
  main.cpp
  report.cpp
  simulate.cpp
  sizing_flags.cpp
  topology.cpp
  tune.cpp
)
creel_compile_options(creel-cli)
set_target_properties(creel-cli PROPERTIES OUTPUT_NAME creel RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(creel-cli PRIVATE creel-cli-support CLI11::CLI11 nlohmann_json::nlohmann_json)
# Parsing flags needs no speed, and optimising CLI11 is most of its compile time.
set_source_files_properties(command_line.cpp PROPERTIES
  COMPILE_OPTIONS -O0 COMPILE_DEFINITIONS CREEL_VERSION="${PROJECT_VERSION}")
target_link_libraries(creel-cli PRIVATE creel-benchmark-page creel-gate)
target_link_libraries(creel-cli PRIVATE creel-advice $<TARGET_NAME_IF_EXISTS:creel-config>)
