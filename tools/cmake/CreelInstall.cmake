# Installs the libraries with their CMake and pkg-config files, and the programs. Included after every target.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/creel)
set(pkgconfig_dir ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The .pc files find the prefix from their own place, so an installed tree can be moved.
file(RELATIVE_PATH pc_libdir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})

# The archives are static, so whoever links one also links what it uses.
if(CREEL_WITH_HWLOC)
  set(pc_requires_creel hwloc)
endif()
set(pc_requires_config "creel yaml-cpp")
set(pc_requires_prometheus "creel prometheus-cpp-core")
set(pc_requires_sizing creel)
set(pc_libs_sizing " -lcsv")

# Each library has an export file of its own, so that a user of one needs nothing that the others depend on.
get_property(libraries GLOBAL PROPERTY CREEL_LIBRARIES)
foreach(name IN LISTS libraries)
  get_target_property(target creel::${name} ALIASED_TARGET)
  install(TARGETS ${target} EXPORT ${target} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT ${target} NAMESPACE creel:: FILE ${name}.targets.cmake DESTINATION ${package_dir})
  set(pc_requires ${pc_requires_${name}})
  set(pc_libs ${pc_libs_${name}})
  configure_file(${CMAKE_CURRENT_LIST_DIR}/creel.pc.in ${target}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${target}.pc DESTINATION ${pkgconfig_dir})
endforeach()

get_property(header_folders GLOBAL PROPERTY CREEL_HEADER_FOLDERS)
list(REMOVE_DUPLICATES header_folders)
install(DIRECTORY ${header_folders} TYPE INCLUDE)

configure_file(${CMAKE_CURRENT_LIST_DIR}/creel-config.cmake.in creel-config.cmake @ONLY)
write_basic_package_version_file(creel-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/creel-config.cmake
  ${PROJECT_BINARY_DIR}/creel-config-version.cmake
  ${CMAKE_CURRENT_LIST_DIR}/FindCreelHwloc.cmake
  DESTINATION ${package_dir})

foreach(program creel-cli creel-bench)
  if(TARGET ${program})
    install(TARGETS ${program})
  endif()
endforeach()
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/creel)
