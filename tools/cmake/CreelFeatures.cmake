# The optional dependencies. Each CREEL_WITH_* option is on if its library is found at the first configure, and
# is then a compile definition of the same name in every target of creel's, though not in its users'.

set(creel_feature_definitions)

function(creel_feature name found package help)
  if(${found})
    option(${name} "${help}" ON)
  else()
    option(${name} "${help}" OFF)
  endif()
  if(${name} AND NOT ${found})
    message(FATAL_ERROR "${name} is on, but its library was not found. On Debian and Ubuntu, install ${package}.")
  endif()
  if(${name})
    set(creel_feature_definitions ${creel_feature_definitions} ${name} PARENT_SCOPE)
  endif()
  message(STATUS "${name}: ${${name}}")
endfunction()

# Looks for a package unless the option is off.
macro(creel_find_for name)
  if(${name} OR NOT DEFINED ${name})
    find_package(${ARGN} QUIET)
  endif()
endmacro()

creel_find_for(CREEL_WITH_HWLOC CreelHwloc 2.5)
creel_feature(CREEL_WITH_HWLOC CreelHwloc_FOUND libhwloc-dev "Topology-aware placement, with hwloc")

# Debian installs the header in the first folder, with no CMake package, and upstream in the second.
find_path(CREEL_MOODYCAMEL_INCLUDE_DIR concurrentqueue.h PATH_SUFFIXES concurrentqueue concurrentqueue/moodycamel)
creel_feature(CREEL_WITH_MOODYCAMEL CREEL_MOODYCAMEL_INCLUDE_DIR libconcurrentqueue-dev
  "Queue::sharded, with moodycamel ConcurrentQueue")
if(CREEL_WITH_MOODYCAMEL)
  # For #include <concurrentqueue.h>. Link it as $<BUILD_INTERFACE:creel::moodycamel>: users do not need it.
  add_library(creel::moodycamel INTERFACE IMPORTED)
  target_include_directories(creel::moodycamel INTERFACE ${CREEL_MOODYCAMEL_INCLUDE_DIR})
endif()

creel_find_for(CREEL_WITH_YAML yaml-cpp)
creel_feature(CREEL_WITH_YAML yaml-cpp_FOUND libyaml-cpp-dev "creel::config, with yaml-cpp")
# yaml-cpp 0.8 put its target into a namespace.
set(CREEL_YAML_TARGET yaml-cpp)
if(TARGET yaml-cpp::yaml-cpp)
  set(CREEL_YAML_TARGET yaml-cpp::yaml-cpp)
endif()

creel_find_for(CREEL_WITH_PROMETHEUS prometheus-cpp CONFIG)
creel_feature(CREEL_WITH_PROMETHEUS prometheus-cpp_FOUND prometheus-cpp-dev "creel::prometheus, with prometheus-cpp")

add_compile_definitions(${creel_feature_definitions})
