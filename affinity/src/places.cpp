// Placement as a pure function of a mask and a topology.

#include <algorithm>
#include <iterator>
#include <map>
#include <stdexcept>
#include <string>
#include <utility>

#include <creel/topology.hpp>

namespace creel {
namespace {

// The groups that hold one CPU, from the widest down to the CPU alone, each as a number that orders it among
// its siblings. Sorting by path walks the machine depth first.
using Path = std::vector<std::size_t>;
using Paths = std::map<std::size_t, Path>;  // By CPU, for those in the mask.

CpuList intersection(const CpuList& a, const CpuList& b) {
  CpuList both;
  std::ranges::copy_if(a, std::back_inserter(both),
                       [&b](auto cpu) { return std::ranges::binary_search(b, cpu); });
  return both;
}

Paths paths_of(const CpuList& mask, const Topology& topology) {
  std::vector<CpuList> groups = topology.packages;
  for (const auto& node : topology.numa_nodes) groups.push_back(node.cpus);
  for (const auto& cache : topology.caches) groups.push_back(cache.cpus);
  groups.insert(groups.end(), topology.cores.begin(), topology.cores.end());
  for (const std::size_t cpu : mask) groups.push_back({cpu});
  std::erase(groups, CpuList{});
  // Groups nest, so this puts each before those inside it.
  std::ranges::sort(groups, [](const CpuList& a, const CpuList& b) {
    return a.front() != b.front() ? a.front() < b.front() : a.size() > b.size();
  });

  Paths paths;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (const std::size_t cpu : intersection(groups[group], mask)) paths[cpu].push_back(group);
  }
  return paths;
}

// Splits the CPUs by their group at this depth, and takes one from each group in turn; likewise within
// groups.
std::vector<std::size_t> interleave(const std::vector<std::size_t>& cpus, const Paths& paths,
                                    std::size_t depth) {
  if (cpus.size() == 1) return cpus;
  std::map<std::size_t, std::vector<std::size_t>> groups;
  for (const std::size_t cpu : cpus) groups[paths.at(cpu).at(depth)].push_back(cpu);
  for (auto& group : groups) group.second = interleave(group.second, paths, depth + 1);

  std::vector<std::size_t> order;
  for (std::size_t turn = 0; order.size() < cpus.size(); ++turn) {
    for (const auto& group : groups) {
      if (turn < group.second.size()) order.push_back(group.second[turn]);
    }
  }
  return order;
}

std::vector<std::size_t> compact_order(const CpuList& mask, const Topology& topology) {
  const Paths paths = paths_of(mask, topology);
  std::vector<std::size_t> order = mask;
  std::ranges::sort(order, [&paths](auto a, auto b) { return paths.at(a) < paths.at(b); });
  return order;
}

std::vector<std::size_t> spread_order(const CpuList& mask, const Topology& topology) {
  // A CPU's tier: how many siblings in the mask come before it, then how many kinds are faster.
  using Tier = std::pair<std::size_t, std::size_t>;
  std::map<std::size_t, Tier> tier_of;
  for (const CpuList& core : topology.cores) {
    std::size_t siblings = 0;
    for (const std::size_t cpu : intersection(core, mask)) tier_of[cpu].first = siblings++;
  }
  for (std::size_t kind = 0; kind < topology.kinds.size(); ++kind) {
    for (const std::size_t cpu : topology.kinds[kind]) tier_of[cpu].second = kind;
  }
  std::map<Tier, CpuList> tiers;
  for (const std::size_t cpu : mask) tiers[tier_of[cpu]].push_back(cpu);

  const Paths paths = paths_of(mask, topology);
  std::vector<std::size_t> order;
  for (const auto& tier : tiers)
    std::ranges::copy(interleave(tier.second, paths, 0), std::back_inserter(order));
  return order;
}

std::vector<CpuList> one_cpu_each(const std::vector<std::size_t>& order) {
  std::vector<CpuList> each;
  each.reserve(order.size());
  for (const std::size_t cpu : order) each.push_back({cpu});
  return each;
}

CpuList cpus_of_node(std::size_t id, const CpuList& mask, const Topology& topology) {
  std::vector<std::size_t> allowed;
  for (const auto& node : topology.numa_nodes) {
    CpuList cpus = intersection(node.cpus, mask);
    if (cpus.empty()) continue;
    if (node.id == id) return cpus;
    allowed.push_back(node.id);
  }
  std::ranges::sort(allowed);
  throw std::invalid_argument("creel: placement names NUMA node " + std::to_string(id) +
                              "; the nodes with a CPU in this thread's mask are " +
                              (allowed.empty() ? "none" : format_cpus(allowed)));
}

CpuList listed_cpus(std::vector<std::size_t> cpus, const CpuList& mask) {
  std::ranges::sort(cpus);
  cpus.erase(std::unique(cpus.begin(), cpus.end()), cpus.end());
  CpuList outside;
  std::ranges::set_difference(cpus, mask, std::back_inserter(outside));
  if (!cpus.empty() && outside.empty()) return cpus;
  throw std::invalid_argument("creel: placement names " +
                              (cpus.empty() ? "no CPU" : "CPU " + format_cpus(outside)) +
                              "; this thread's mask allows " + format_cpus(mask));
}

}  // namespace

std::vector<CpuList> places(const Placement& placement, const CpuList& mask, const Topology& topology) {
  switch (placement.kind()) {
    case Placement::Kind::compact:
      return one_cpu_each(compact_order(mask, topology));
    case Placement::Kind::spread:
      return one_cpu_each(spread_order(mask, topology));
    case Placement::Kind::numa_node:
      return {cpus_of_node(placement.ids().front(), mask, topology)};
    case Placement::Kind::cpus:
      return {listed_cpus(placement.ids(), mask)};
    case Placement::Kind::none:
      break;
  }
  return {mask};
}

std::vector<CpuList> places(const Placement& placement) {
  if (placement.kind() == Placement::Kind::none || placement.kind() == Placement::Kind::cpus) {
    return places(placement, affinity_mask(), Topology{});
  }
  if (const Topology* topology = machine_topology()) return places(placement, affinity_mask(), *topology);
  throw std::invalid_argument(
      "creel: placement needs the topology, but creel was built without hwloc (CREEL_WITH_HWLOC); "
      "only none and cpus are allowed");
}

}  // namespace creel
