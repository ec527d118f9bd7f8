#include <cstdint>
#include <iomanip>
#include <iostream>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include <creel/topology.hpp>

#include "tools/creel/subcommand.hpp"

namespace creel::cli {
namespace {

constexpr std::size_t most_workers_shown = 100'000;

struct Machine {
  const Topology* topology = machine_topology();
  CpuList mask = affinity_mask();
  std::optional<double> quota = cpu_quota();
  std::size_t usable = usable_cpus();
};

void print_json(const Machine& machine, const std::vector<CpuList>& workers) {
  using Json = nlohmann::ordered_json;
  Json out{{"format_version", 1},
           {"usable_cpus", machine.usable},
           {"mask", machine.mask},
           {"quota", machine.quota ? Json(*machine.quota) : Json()}};
  if (const Topology* topology = machine.topology) {
    out["packages"] = topology->packages;
    out["numa_nodes"] = out["caches"] = Json::array();
    for (const auto& node : topology->numa_nodes)
      out["numa_nodes"].push_back({{"id", node.id}, {"cpus", node.cpus}});
    for (const auto& cache : topology->caches) {
      out["caches"].push_back({{"level", cache.level}, {"bytes", cache.bytes}, {"cpus", cache.cpus}});
    }
    out["cores"] = topology->cores;
    out["kinds"] = topology->kinds;
  }
  out["workers"] = workers;
  std::cout << out << '\n';
}

std::ostream& row(const std::string& label) {
  return std::cout << std::left << std::setw(19) << label << ' ';
}

void print_groups(const std::string& label, const std::vector<CpuList>& groups) {
  if (groups.empty()) return;
  row(label) << groups.size() << ':';
  for (const CpuList& cpus : groups) std::cout << " [" << format_cpus(cpus) << ']';
  std::cout << '\n';
}

void print_topology(const Topology& topology) {
  print_groups("Packages", topology.packages);
  for (const auto& node : topology.numa_nodes) {
    row("NUMA node " + std::to_string(node.id)) << '[' << format_cpus(node.cpus) << "]\n";
  }
  std::map<std::pair<std::size_t, std::uint64_t>, std::vector<CpuList>, std::greater<>> alike;
  for (const auto& cache : topology.caches) alike[{cache.level, cache.bytes}].push_back(cache.cpus);
  for (const auto& [kind, groups] : alike) {
    print_groups(std::string("L").append(std::to_string(kind.first)) + ", " +
                     std::to_string(kind.second / 1024) + " KiB",
                 groups);
  }
  print_groups("Cores", topology.cores);
  if (topology.kinds.size() > 1) print_groups("Kinds, fast first", topology.kinds);
}

void print_text(const Machine& machine, const std::vector<CpuList>& workers) {
  if (machine.topology != nullptr) {
    print_topology(*machine.topology);
  } else {
    row("Topology") << "unknown: creel was built without hwloc\n";
  }
  row("Mask") << '[' << format_cpus(machine.mask) << "]\n";
  if (machine.quota) {
    row("Quota") << *machine.quota << " CPUs\n";
  } else {
    row("Quota") << "none\n";
  }
  row("Usable CPUs") << machine.usable << "\n\n";
  for (std::size_t worker = 0; worker < workers.size(); ++worker) {
    row("Worker " + std::to_string(worker + 1)) << '[' << format_cpus(workers[worker]) << "]\n";
  }
}

class TopologyCommand final : public Subcommand {
 public:
  [[nodiscard]] About about() const override {
    return {"topology", "Show this machine's CPUs, and where a pool's workers would go",
            "creel topology --placement spread --workers 8"};
  }

  void declare(Flags& flags) override {
    flags.custom(
        "--placement", "P", [this](const std::string& text) { placement_ = parse_placement(text); },
        "none (the default), compact, spread, numa_node:N, or a list such as cpus:0-3,8");
    flags.value("--workers", workers_, "How many workers to place; by default one per usable CPU");
  }

  int run(Format format) override {
    const Machine machine;
    const std::size_t count = workers_.value_or(machine.usable);
    if (count == 0 || count > most_workers_shown) {
      throw std::invalid_argument("--workers is " + std::to_string(count) + "; it must be from 1 to " +
                                  std::to_string(most_workers_shown));
    }
    const std::vector<CpuList> offered = places(placement_);
    std::vector<CpuList> workers(count);
    for (std::size_t worker = 0; worker < count; ++worker) workers[worker] = offered[worker % offered.size()];
    (format == Format::json ? print_json : print_text)(machine, workers);
    return 0;
  }

 private:
  Placement placement_;
  std::optional<std::size_t> workers_;
};

}  // namespace

Subcommand& topology_command() {
  static TopologyCommand command;
  return command;
}

}  // namespace creel::cli
