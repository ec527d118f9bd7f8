# Not JsonCpp's CMake package, whose Debian build asks for policies that CMake 4 has dropped.
find_package(PkgConfig REQUIRED)
pkg_check_modules(CreelJsonCpp REQUIRED IMPORTED_TARGET jsoncpp)

find_package(nlohmann_json 3 REQUIRED)

add_subdirectory(results)
add_subdirectory(scoreboard)
add_subdirectory(report)
add_subdirectory(gate)
add_subdirectory(sizing)
add_subdirectory(advice)
add_subdirectory(creel)
