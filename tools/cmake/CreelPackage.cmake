# `cpack` in the build folder makes a .deb and a .tar.gz of what CreelInstall.cmake installs.

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The creel authors")
set(CPACK_PACKAGE_DESCRIPTION "The static C++ library with its headers, and programs that measure and size pools.")
set(CPACK_PACKAGE_FILE_NAME creel-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libcsv-dev, libyaml-cpp-dev, prometheus-cpp-dev")
if(CREEL_WITH_HWLOC)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS libhwloc-dev)
endif()

include(CPack)
