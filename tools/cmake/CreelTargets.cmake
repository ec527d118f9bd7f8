# How creel's own targets are declared. Nothing here reaches a parent project's targets.

option(CREEL_WERROR "Treat warnings in creel's own code as errors" OFF)
option(CREEL_PRECOMPILE_GTEST "Build the tests faster, at the price of clang-tidy and ccache" OFF)

function(creel_compile_options target)
  # creel is written in C++23, and its public headers ask only C++20 of their users.
  target_compile_features(${target} PRIVATE cxx_std_23 INTERFACE cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_SCAN_FOR_MODULES OFF)
  # The full -Wshadow of g++ objects to a scoped enumerator that is named like a constant, and Clang's, in a unity
  # build, to the names of other files.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion $<$<BOOL:${CREEL_WERROR}>:-Werror>
    $<IF:$<CXX_COMPILER_ID:GNU>,-Wshadow=local,$<$<NOT:$<BOOL:$<TARGET_PROPERTY:UNITY_BUILD>>>:-Wshadow>>)
endfunction()

# creel_add_library(name sources...): the static library creel::<name>, built by the target creel or
# creel-<name>. CreelInstall.cmake installs it.
function(creel_add_library name)
  set(target creel-${name})
  if(name STREQUAL "creel")
    set(target creel)
  endif()
  add_library(${target} STATIC ${ARGN})
  add_library(creel::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  creel_compile_options(${target})
  set_property(GLOBAL APPEND PROPERTY CREEL_LIBRARIES ${name})
endfunction()

# Publishes this folder's include/ as part of the target's interface, and installs it.
function(creel_public_headers target)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  set_property(GLOBAL APPEND PROPERTY CREEL_HEADER_FOLDERS ${CMAKE_CURRENT_SOURCE_DIR}/include/)
endfunction()

# The flags of a test program. Optimising GoogleTest's macros further costs more time than the tests take, most of
# all under a sanitizer. The library under test keeps its own level.
function(creel_test_options target)
  creel_compile_options(${target})
  target_compile_options(${target} PRIVATE $<IF:$<CONFIG:Debug>,-O0,-O1>)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${target} PRIVATE creel::creel GTest::gmock_main)
endfunction()

# Precompiles GoogleTest's headers once, for all test programs.
function(creel_precompile_gtest)
  file(CONFIGURE OUTPUT gtest_header.cpp CONTENT "")
  add_executable(creel-gtest-header ${CMAKE_CURRENT_BINARY_DIR}/gtest_header.cpp)
  creel_test_options(creel-gtest-header)
  target_precompile_headers(creel-gtest-header PRIVATE <gmock/gmock.h> <chrono> <functional> <latch> <thread>)
endfunction()

# creel_add_test(name SOURCES ... [LIBRARIES ...]): one GoogleTest program, and one CTest test.
function(creel_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  creel_test_options(${name})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
  if(CREEL_PRECOMPILE_GTEST)
    target_precompile_headers(${name} REUSE_FROM creel-gtest-header)
  endif()
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()
