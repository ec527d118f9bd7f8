// Stands in for hwloc_topology.cpp when CREEL_WITH_HWLOC is off.

#include <creel/topology.hpp>

namespace creel {

const Topology* machine_topology() { return nullptr; }

}  // namespace creel
