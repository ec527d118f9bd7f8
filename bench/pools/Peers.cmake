# Finds the peers. Each one's adapter goes into creel-bench-peers, and built_<peer> says whether it did.

set(CREEL_BENCH_PEERS asio folly jdk moodycamel taskflow tbb CACHE STRING
  "The peers that creel-bench looks for. The mutex pool is always built.")
set(CREEL_PEERS_PREFIX "" CACHE PATH "A conda environment in which to look for folly, Taskflow and oneTBB first")

add_library(creel-bench-peers STATIC pools/mutex.cpp)
creel_compile_options(creel-bench-peers)
target_link_libraries(creel-bench-peers PUBLIC creel-bench-harness)

# creel_peer(name HEADER file [SUFFIXES folders] [LIBRARIES names] [DEFINITIONS macros])
# Not find_package: folly's wants the build files of Boost and gflags, which its conda package does not bring.
function(creel_peer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER" "SUFFIXES;LIBRARIES;DEFINITIONS")
  set(built_${name} false PARENT_SCOPE)
  if(NOT name IN_LIST CREEL_BENCH_PEERS)
    return()
  endif()
  list(PREPEND CMAKE_PREFIX_PATH ${CREEL_PEERS_PREFIX})
  find_path(headers ${arg_HEADER} PATH_SUFFIXES ${arg_SUFFIXES} NO_CACHE)
  set(libraries)
  foreach(library IN LISTS arg_LIBRARIES)
    find_library(found_${library} ${library} NO_CACHE)
    list(APPEND libraries ${found_${library}})
  endforeach()
  if("${headers};${libraries}" MATCHES "-NOTFOUND")
    message(STATUS "creel-bench skips ${name}: not found")
    return()
  endif()

  # A target of its own, so that one peer's include folder reaches no other file.
  add_library(creel-bench-${name} OBJECT pools/${name}.cpp)
  creel_compile_options(creel-bench-${name})
  target_include_directories(creel-bench-${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_include_directories(creel-bench-${name} SYSTEM PRIVATE ${headers})
  target_compile_definitions(creel-bench-${name} PRIVATE ${arg_DEFINITIONS})
  target_link_libraries(creel-bench-peers PRIVATE creel-bench-${name} ${libraries})
  set(built_${name} true PARENT_SCOPE)
endfunction()

# creel_peer_sources(name files...): more files that use a peer's library, compiled only if it was found.
function(creel_peer_sources name)
  if(built_${name})
    target_sources(creel-bench-${name} PRIVATE ${ARGN})
  endif()
endfunction()

creel_peer(asio HEADER asio/thread_pool.hpp)
creel_peer(folly HEADER folly/executors/CPUThreadPoolExecutor.h LIBRARIES folly glog fmt
  DEFINITIONS GLOG_USE_GLOG_EXPORT)
creel_peer(moodycamel HEADER blockingconcurrentqueue.h SUFFIXES concurrentqueue concurrentqueue/moodycamel)
creel_peer(taskflow HEADER taskflow/taskflow.hpp)
creel_peer(tbb HEADER oneapi/tbb/task_arena.h LIBRARIES tbb)

# conda's libraries need its newer C++ runtime, which every pool then shares.
if(CREEL_PEERS_PREFIX AND EXISTS ${CREEL_PEERS_PREFIX}/lib/libstdc++.so.6)
  target_link_libraries(creel-bench-peers PRIVATE ${CREEL_PEERS_PREFIX}/lib/libstdc++.so.6)
endif()

if("jdk" IN_LIST CREEL_BENCH_PEERS AND NOT CMAKE_CROSSCOMPILING)
  find_package(Java 11 QUIET COMPONENTS Development)
endif()
if(Java_FOUND)
  include(UseJava)
  add_jar(creel-bench-jdk pools/JdkDriver.java OUTPUT_DIR ${PROJECT_BINARY_DIR}/share/creel)
  add_dependencies(creel-bench-peers creel-bench-jdk)
  install_jar(creel-bench-jdk DESTINATION share/creel)
endif()
