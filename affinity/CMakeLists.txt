creel_public_headers(creel)
target_sources(creel PRIVATE src/cgroup.cpp src/cpus.cpp src/mask.cpp src/placement.cpp src/placer.cpp src/places.cpp)

if(CREEL_WITH_HWLOC)
  target_sources(creel PRIVATE src/hwloc_topology.cpp)
  target_link_libraries(creel PRIVATE creel::hwloc)
else()
  target_sources(creel PRIVATE src/no_topology.cpp)
endif()
