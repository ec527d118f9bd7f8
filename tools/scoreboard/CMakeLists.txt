add_library(creel-scores STATIC cells.cpp scoreboard.cpp table.cpp)
creel_compile_options(creel-scores)
target_link_libraries(creel-scores PUBLIC creel-results creel-statistics)

add_executable(creel-scoreboard main.cpp)
creel_compile_options(creel-scoreboard)
set_target_properties(creel-scoreboard PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(creel-scoreboard PRIVATE creel-scores)
