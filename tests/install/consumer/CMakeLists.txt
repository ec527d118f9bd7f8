cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)

function(describe_settings out)
  get_directory_property(definitions COMPILE_DEFINITIONS)
  get_directory_property(options COMPILE_OPTIONS)
  set(${out} "${CMAKE_BUILD_TYPE}|${CMAKE_CXX_FLAGS}|${CMAKE_CXX_STANDARD}|${CMAKE_MODULE_PATH}|${definitions}|${options}"
    PARENT_SCOPE)
endfunction()

describe_settings(before)
if(CREEL_FOLDER)
  add_subdirectory(${CREEL_FOLDER} creel)
elseif(CREEL_URL)
  include(FetchContent)
  FetchContent_Declare(creel GIT_REPOSITORY ${CREEL_URL} GIT_TAG main)
  FetchContent_MakeAvailable(creel)
else()
  find_package(creel REQUIRED COMPONENTS ${PARTS})
endif()
describe_settings(after)
if(NOT before STREQUAL after OR CREEL_BUILD_TESTS OR CREEL_BUILD_BENCH OR CREEL_BUILD_TOOLS)
  message(FATAL_ERROR "creel changed its user's build: '${before}' became '${after}'")
endif()

# Through a shared library, which only a position-independent archive can go into.
add_library(work SHARED main.cpp)
list(TRANSFORM PARTS PREPEND creel::)
target_link_libraries(work PRIVATE creel::creel ${PARTS})

file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_executable(consumer ${PROJECT_BINARY_DIR}/empty.cpp)
target_link_libraries(consumer PRIVATE work)
