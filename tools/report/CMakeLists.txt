find_file(CREEL_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED NO_CMAKE_FIND_ROOT_PATH
  DOC "Chart.js 3, minified (Debian: libjs-chart.js)")

file(READ ${CREEL_CHART_JS} chart_js)
file(READ page.css page_css)
file(READ page.js page_js)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CREEL_CHART_JS} page.css page.js)
configure_file(assets.cpp.in assets.cpp @ONLY)

# Pages of tables and charts, on any subject.
add_library(creel-page STATIC page.cpp ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)
creel_compile_options(creel-page)
target_include_directories(creel-page PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(creel-page PRIVATE PkgConfig::CreelJsonCpp)

# The page of creel-bench's results.
add_library(creel-benchmark-page STATIC benchmarks.cpp)
creel_compile_options(creel-benchmark-page)
target_link_libraries(creel-benchmark-page PUBLIC creel-page creel-scores)
