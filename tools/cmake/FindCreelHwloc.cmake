# Finds hwloc, which has no CMake package, as the target creel::hwloc. Installed beside creel's own package.
# The shared library is preferred, as always with find_library: the static one also needs udev.

find_path(CreelHwloc_INCLUDE_DIR hwloc.h)
find_library(CreelHwloc_LIBRARY hwloc)
mark_as_advanced(CreelHwloc_INCLUDE_DIR CreelHwloc_LIBRARY)

set(CreelHwloc_VERSION 0)
if(CreelHwloc_INCLUDE_DIR)
  file(STRINGS ${CreelHwloc_INCLUDE_DIR}/hwloc.h CreelHwloc_VERSION REGEX "^#define HWLOC_API_VERSION ")
  string(REGEX MATCH "0x(....)(..)" CreelHwloc_VERSION "${CreelHwloc_VERSION}")
  math(EXPR creel_hwloc_major "0x${CMAKE_MATCH_1}")
  math(EXPR creel_hwloc_minor "0x${CMAKE_MATCH_2}")
  set(CreelHwloc_VERSION ${creel_hwloc_major}.${creel_hwloc_minor})
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(CreelHwloc
  REQUIRED_VARS CreelHwloc_LIBRARY CreelHwloc_INCLUDE_DIR
  VERSION_VAR CreelHwloc_VERSION
  REASON_FAILURE_MESSAGE "On Debian and Ubuntu, install libhwloc-dev.")

if(CreelHwloc_FOUND AND NOT TARGET creel::hwloc)
  add_library(creel::hwloc UNKNOWN IMPORTED)
  set_target_properties(creel::hwloc PROPERTIES
    IMPORTED_LOCATION ${CreelHwloc_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${CreelHwloc_INCLUDE_DIR})
endif()
