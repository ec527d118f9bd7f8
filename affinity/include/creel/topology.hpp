#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <creel/cpus.hpp>
#include <creel/placement.hpp>

namespace creel {

/// How a machine's CPUs are grouped. Any of the lists may be empty, or leave CPUs out.
struct Topology {
  struct NumaNode {
    std::size_t id = 0;  ///< As the kernel numbers it.
    CpuList cpus{};
  };
  /// A data or unified cache.
  struct Cache {
    std::size_t level = 0;  ///< 1 for L1.
    std::uint64_t bytes = 0;
    CpuList cpus{};
  };

  /// The CPUs of each socket.
  std::vector<CpuList> packages{};
  std::vector<NumaNode> numa_nodes{};
  std::vector<Cache> caches{};
  /// The hardware threads of each physical core.
  std::vector<CpuList> cores{};
  /// The kinds of core in a hybrid chip, fastest first.
  std::vector<CpuList> kinds{};
};

/// This machine's topology, loaded by the first call and kept for good. Null if creel was built without
/// hwloc.
[[nodiscard]] const Topology* machine_topology();

/// The places that a placement offers inside `mask`, in the order in which workers take them: one for each
/// CPU with `compact` and `spread`, and otherwise a single one that all workers share. A pure function.
/// Throws std::invalid_argument for a CPU or node that does not exist or lies outside the mask.
[[nodiscard]] std::vector<CpuList> places(const Placement& placement, const CpuList& mask,
                                          const Topology& topology);

/// The same on this machine, for the calling thread's mask. It loads the topology only if the placement needs
/// it, which without hwloc is std::invalid_argument.
[[nodiscard]] std::vector<CpuList> places(const Placement& placement);

}  // namespace creel
