# The shipped sources, compiled against shadow/ in place of the platform. docs/model-checking.md has the design.

find_path(CREEL_RELACY_INCLUDE_DIR relacy/relacy.hpp)
if(NOT CREEL_RELACY_INCLUDE_DIR)
  message(FATAL_ERROR "The models need Relacy (relacy-dev). Install it, or set CREEL_BUILD_MODELS=OFF.")
endif()

function(creel_model_options target)
  creel_compile_options(${target})
  target_include_directories(${target} PRIVATE shadow ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/core/include
    ${PROJECT_SOURCE_DIR}/queues/include ${PROJECT_SOURCE_DIR}/affinity/include)
  # A fortified longjmp refuses to change stacks.
  target_compile_options(${target} PRIVATE -g1 -U_FORTIFY_SOURCE)
endfunction()

get_target_property(shipped creel SOURCES)
list(FILTER shipped INCLUDE REGEX "/core/src/|/queues/src/")
list(FILTER shipped EXCLUDE REGEX "/(platform|duration_text|thread_times|trace_recorder)\\.cpp$")
add_library(creel-modelled OBJECT ${shipped} shadow/platform.cpp)
set_target_properties(creel-modelled PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(creel-modelled PRIVATE CREEL_WITH_MOODYCAMEL)

add_library(creel-scenarios OBJECT admission_models.cpp compose_models.cpp future_models.cpp litmus_models.cpp
  order_models.cpp queue_models.cpp strand_models.cpp worker_models.cpp)

foreach(target creel-modelled creel-scenarios)
  creel_model_options(${target})
  # Inlining would triple the time to compile.
  target_compile_options(${target} PRIVATE -O1 -fno-inline -fsanitize=thread -fno-builtin-memcpy
    $<$<CXX_COMPILER_ID:GNU>:-include${CMAKE_CURRENT_SOURCE_DIR}/shadow/copies.hpp>)
endforeach()

add_executable(creel-models checker/hooks.cpp checker/machine.cpp checker/main.cpp checker/memory.cpp
  checker/sites.cpp checker/weakening.cpp)
creel_model_options(creel-models)
# Relacy's macros would reach the other files.
set_source_files_properties(checker/machine.cpp checker/memory.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(creel-models SYSTEM PRIVATE ${CREEL_RELACY_INCLUDE_DIR})
target_compile_definitions(creel-models PRIVATE CREEL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(creel-models PRIVATE -O2)
target_link_libraries(creel-models PRIVATE creel-modelled creel-scenarios Threads::Threads)
# Fixed addresses, so that addr2line takes those in a report.
target_link_options(creel-models PRIVATE -no-pie)

add_test(NAME models COMMAND creel-models check)
set_tests_properties(models PROPERTIES TIMEOUT 600)
