#include "hwloc_topology.hpp"

#include <hwloc.h>

#include <cerrno>
#include <memory>
#include <new>
#include <system_error>

#include "forever.hpp"

namespace creel {
namespace {

void check(int result) {
  if (result < 0)
    throw std::system_error(errno, std::generic_category(), "creel: hwloc cannot read the topology");
}

CpuList to_list(hwloc_const_bitmap_t set) {
  CpuList cpus;
  for (int cpu = hwloc_bitmap_first(set); cpu != -1; cpu = hwloc_bitmap_next(set, cpu)) {
    cpus.push_back(static_cast<std::size_t>(cpu));
  }
  return cpus;
}

std::vector<hwloc_obj_t> objects(hwloc_topology_t loaded, hwloc_obj_type_t type) {
  std::vector<hwloc_obj_t> all;
  for (hwloc_obj_t object = nullptr;
       (object = hwloc_get_next_obj_by_type(loaded, type, object)) != nullptr;) {
    all.push_back(object);
  }
  return all;
}

// hwloc lists the slowest kind first, and gives an efficiency of -1 when it cannot rank them.
std::vector<CpuList> kinds_fastest_first(hwloc_topology_t loaded) {
  const std::unique_ptr<hwloc_bitmap_s, void (*)(hwloc_bitmap_t)> set(hwloc_bitmap_alloc(),
                                                                      hwloc_bitmap_free);
  if (!set) throw std::bad_alloc();
  std::vector<CpuList> kinds;
  for (int kind = hwloc_cpukinds_get_nr(loaded, 0) - 1; kind >= 0; --kind) {
    int efficiency = -1;
    check(hwloc_cpukinds_get_info(loaded, static_cast<unsigned>(kind), set.get(), &efficiency, nullptr,
                                  nullptr, 0));
    if (efficiency < 0) return {};
    kinds.push_back(to_list(set.get()));
  }
  return kinds;
}

Topology load() {
  hwloc_topology_t handle = nullptr;
  check(hwloc_topology_init(&handle));
  const std::unique_ptr<hwloc_topology, void (*)(hwloc_topology_t)> owner(handle, hwloc_topology_destroy);
  // The result is kept for good, so it includes the CPUs that the cpuset forbids today.
  check(hwloc_topology_set_flags(
      handle, HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING | HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED));
  check(hwloc_topology_load(handle));
  return detail::describe(handle);
}

}  // namespace

Topology detail::describe(hwloc_topology* loaded) {
  Topology topology{.kinds = kinds_fastest_first(loaded)};
  for (auto* package : objects(loaded, HWLOC_OBJ_PACKAGE))
    topology.packages.push_back(to_list(package->cpuset));
  for (auto* core : objects(loaded, HWLOC_OBJ_CORE)) topology.cores.push_back(to_list(core->cpuset));
  for (auto* node : objects(loaded, HWLOC_OBJ_NUMANODE)) {
    topology.numa_nodes.push_back({node->os_index, to_list(node->cpuset)});
  }
  for (const auto type :
       {HWLOC_OBJ_L5CACHE, HWLOC_OBJ_L4CACHE, HWLOC_OBJ_L3CACHE, HWLOC_OBJ_L2CACHE, HWLOC_OBJ_L1CACHE}) {
    for (auto* cache : objects(loaded, type)) {
      topology.caches.push_back({cache->attr->cache.depth, cache->attr->cache.size, to_list(cache->cpuset)});
    }
  }
  return topology;
}

const Topology* machine_topology() {
  static constinit detail::Forever<Topology> topology;
  return &topology.get(load);
}

}  // namespace creel
