# Two libraries, so that a user of the statistics does not need the JSON parser.
find_package(Boost 1.71 REQUIRED)
add_library(creel-statistics STATIC statistics.cpp)
creel_compile_options(creel-statistics)
target_include_directories(creel-statistics PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(creel-statistics PRIVATE Boost::headers)

add_library(creel-results STATIC figures.cpp results.cpp)
creel_compile_options(creel-results)
target_include_directories(creel-results PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(creel-results PRIVATE PkgConfig::CreelJsonCpp)
