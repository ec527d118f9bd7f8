# How creel's own targets are declared. Nothing here reaches a parent project's targets.

option(CREEL_WERROR "Treat warnings in creel's own code as errors" OFF)

function(creel_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # The full -Wshadow of g++ objects to a scoped enumerator that is named like a constant.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion
    $<IF:$<CXX_COMPILER_ID:GNU>,-Wshadow=local,-Wshadow> $<$<BOOL:${CREEL_WERROR}>:-Werror>)
endfunction()

# creel_add_library(name sources...): the static library creel::<name>, built by the target creel or creel-<name>.
function(creel_add_library name)
  set(target creel-${name})
  if(name STREQUAL "creel")
    set(target creel)
  endif()
  add_library(${target} STATIC ${ARGN})
  add_library(creel::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  creel_compile_options(${target})
endfunction()

# Publishes this folder's include/ as part of the target's interface.
function(creel_public_headers target)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
endfunction()

# creel_add_test(name SOURCES ... [LIBRARIES ...]): one GoogleTest program, and one CTest test.
function(creel_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  creel_compile_options(${name})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE creel::creel GTest::gmock_main ${arg_LIBRARIES})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()
