find_package(nlohmann_json 3 REQUIRED)

add_subdirectory(results)
add_subdirectory(creel)
