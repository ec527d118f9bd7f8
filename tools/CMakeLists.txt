find_package(nlohmann_json 3 REQUIRED)

add_subdirectory(results)
add_subdirectory(scoreboard)
add_subdirectory(report)
add_subdirectory(gate)
add_subdirectory(sizing)
add_subdirectory(advice)
add_subdirectory(creel)
