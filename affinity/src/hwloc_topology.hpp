#pragma once

#include <creel/topology.hpp>

struct hwloc_topology;

namespace creel::detail {

/// Copies what placement needs out of a loaded hwloc topology.
[[nodiscard]] Topology describe(hwloc_topology* loaded);

}  // namespace creel::detail
