// The rows that set the pool itself beside its peers, with their targets, and the gate set.

#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include <creel/cpus.hpp>

#include "bench/catalog.hpp"

namespace creel::bench {
namespace {

using namespace std::chrono_literals;
using std::to_string;

constexpr double report_only = 0;
constexpr std::uint32_t binary_tree_nodes = (1 << 18) - 1;

// The ratio of a pool that is this far behind.
constexpr double within_percent(double percent) { return 100 / (100 + percent); }

// creel with default options, the named variants, and every C++ peer.
PoolNames all(const PoolNames& variants = {}) {
  PoolNames names{"creel"};
  names.insert(names.end(), variants.begin(), variants.end());
  for (const PoolKind& peer : peers()) names.push_back(peer.name);
  return names;
}

std::string name_of(const Flood& shape) {
  return to_string(shape.submitters) + 'x' + to_string(shape.workers);
}

jdk::Request jdk_flood(const Flood& shape) { return {"flood", shape.submitters, shape.workers, shape.tasks}; }

void add_floods(Catalog& rows) {
  for (const auto& [shape, ratio] :
       {std::pair{Flood{1, 1}, 5}, {{1, 2}, 5}, {{2, 2}, 4}, {{8, 8}, 4}, {{1, 32}, 4}}) {
    rows.emplace_back("flood/" + name_of(shape))
        .on(all({"creel_bounded", "creel_sharded", "creel_priority"}), flood(shape))
        .on_jdk({"jdk_pool", "jdk_fork_join"}, jdk_flood(shape))
        .target("creel", ratio)
        .target("creel", 1, "real_time", "jdk_fork_join")
        .target("creel", report_only, "real_time", "jdk_pool")
        .target("creel_bounded", ratio)
        .target("creel_sharded", 2)
        .target("creel_priority", 2);
  }
  for (const Flood& shape : {Flood{3, 1, 30'000}, {3, 5, 30'000}}) {
    rows.emplace_back("flood/" + name_of(shape)).on(all(), flood(shape));
  }
  for (std::size_t threads = 4; threads <= usable_cpus(); threads *= 2) {
    for (const Flood& shape : {Flood{1, threads}, {threads, threads, 25'000 * threads}}) {
      rows.emplace_back("scaling/" + name_of(shape)).on(all({"creel_sharded"}), flood(shape));
    }
  }
  rows.emplace_back("idle_mode/1x2").on({"creel", "creel_park", "creel_spin", "mutex"}, flood({1, 2}));

  const auto capture = [&](const char* bytes, Capture size, std::size_t tasks) -> Row& {
    return rows.emplace_back(std::string("capture/") + bytes).on(all(), flood({1, 2, tasks, size}));
  };
  capture("48B", Capture::bytes_48, 30'000);
  capture("64B", Capture::bytes_64, 30'000);
  capture("128B", Capture::bytes_128, 100'000).target("creel", 3);
  capture("512B", Capture::bytes_512, 30'000);

  for (const Flood& shape : {Flood{1, 1, 2'000}, {1, 2, 2'000}}) {
    rows.emplace_back("handoff/" + name_of(shape))
        .on({"creel_handoff"}, flood(shape))
        .on_jdk({"jdk_handoff"}, jdk_flood(shape))
        .target("creel_handoff", 5, "real_time", "jdk_handoff");
  }

  // "Flat" leaves a quarter for noise: a cost that grew with the number of submitters would be far beyond it.
  Row& churned = rows.emplace_back("churn/10000");
  for (const char* pool : {"creel", "creel_sharded"}) {
    churned.on({pool}, churn(2, 10'000)).limit(pool, "slowdown", 1.25);
  }
}

void add_trees_and_futures(Catalog& rows) {
  rows.emplace_back("tree/binary")
      .on(all({"tbb_enqueue"}), tree(2, binary_tree_nodes, 2))
      .target("creel", 2)
      .target("creel", 2, "real_time", "tbb_enqueue,taskflow,folly,asio,moodycamel,mutex");
  rows.emplace_back("tree/wide").on(all(), tree(2, 1 + 32 + 32 * 32 + 32 * 32 * 32, 32));

  constexpr std::size_t trips = 200;
  for (const auto& [workers, ratio] : {std::pair{std::size_t{1}, 20}, {2, 5}}) {
    rows.emplace_back("round_trip/1x" + to_string(workers))
        .on(all({"creel_park", "creel_spin", "creel_handoff"}), futures(workers, trips, 1))
        .on_jdk({"jdk_pool", "jdk_fork_join"}, {"round_trip", 1, workers, trips})
        .target("creel", ratio)
        .target("creel", report_only, "real_time", "jdk_pool,jdk_fork_join");
  }
  rows.emplace_back("futures/batch_4").on(all(), futures(2, 100, 4));
  rows.emplace_back("futures/batch_32").on(all(), futures(2, 50, 32));
  rows.emplace_back("futures/flood").on(all(), futures(2, 1, 30'000)).target("creel", 4);
}

void add_latencies(Catalog& rows) {
  rows.emplace_back("paced/5us")
      .on(all({"creel_park", "creel_spin"}), paced(2, 5us, 8'000))
      .target("creel", 1.2, "submit_p50_ns")
      .target("creel", 1.5, "submit_p99_ns")
      .target("creel", 3, "start_p50_ns")
      .target("creel", report_only, "start_p99_ns");

  const std::string sleeping_peers = "asio,folly,moodycamel,mutex,taskflow";
  rows.emplace_back("paced/1ms")
      .on(all({"creel_park", "creel_spin"}), paced(2, 1ms, 60))
      .target("creel", within_percent(15), "start_p50_ns", sleeping_peers)
      .target("creel", within_percent(20), "cpu_ns")
      .target("creel_spin", 3, "start_p50_ns", "tbb");

  for (const auto& [name, workload] : {std::pair{"5us", paced(1, 5us, 8'000)}, {"1ms", paced(1, 1ms, 60)}}) {
    rows.emplace_back(std::string("pinned/") + name)
        .on({"creel", "creel_pinned"}, workload)
        .target("creel_pinned", report_only, "start_p50_ns", "creel")
        .target("creel_pinned", report_only, "start_p99_ns", "creel");
  }
}

// The rows whose targets lie near what the hardware allows. creel and a bare ring have one worker each, and
// so no sleeper to look after. The peers keep their two.
void add_floors(Catalog& rows) {
  const auto add = [&](const char* name, const char* pool, const PoolNames& rivals,
                       const std::vector<std::string>& metrics, const auto& workload) {
    Row& row = rows.emplace_back(name).on({pool, "bare"}, workload(1)).on(rivals, workload(2));
    const auto best = rivals | std::views::join_with(',') | std::ranges::to<std::string>();
    for (const std::string& metric : metrics)
      row.target(pool, report_only, metric, "bare").target(pool, report_only, metric, best);
  };
  add("floor/tree", "creel", {"tbb"}, {"real_time"},
      [](std::size_t workers) { return tree(workers, binary_tree_nodes, 2); });
  add("floor/5us", "creel", {"tbb", "moodycamel", "mutex"}, {"submit_p50_ns", "start_p50_ns"},
      [](std::size_t workers) { return paced(workers, 5us, 8'000); });
  add("floor/1ms", "creel_spin", {"tbb"}, {"start_p50_ns"},
      [](std::size_t workers) { return paced(workers, 1ms, 60); });
}

void add_short_of_cpus(Catalog& rows) {
  const auto add = [&](const std::string& name, const Workload& workload) {
    rows.emplace_back(name)
        .on({"creel", "mutex"}, workload)
        .target("creel", within_percent(20), "real_time", "mutex");
  };
  for (const auto& [name, workload] : {std::pair{"flood_1x2", flood({1, 2})},
                                       {"flood_8x8", flood({8, 8})},
                                       {"tree", tree(2, binary_tree_nodes, 2)},
                                       {"round_trip_1x1", futures(1, 1'000, 1)},
                                       {"round_trip_1x2", futures(2, 1'000, 1)}}) {
    add(std::string("one_cpu/") + name, on_one_cpu(workload));
    add(std::string("busy_cpus/") + name, on_busy_cpus(workload));
  }
}

void add_jobs(Catalog& rows) {
  const std::size_t cpus = usable_cpus();
  const auto computing = [&](const char* name, std::chrono::nanoseconds each, std::size_t per_cpu) -> Row& {
    return rows.emplace_back(std::string("compute/") + name).on(all(), compute(cpus, each, per_cpu * cpus));
  };
  computing("100ns", 100ns, 10'000);
  computing("1us", 1us, 5'000);
  computing("10us", 10us, 1'500).target("creel", report_only).limit("creel", "slowdown", 1.05);
  computing("100us", 100us, 150).target("creel", report_only).limit("creel", "slowdown", 1.05);

  rows.emplace_back("sleep/32_workers")
      .on({"creel", "mutex"}, sleepers(32))
      .limit("creel", "unused_workers", 0);
  rows.emplace_back("job/hash_files").on(all(), hash_files(cpus));
  rows.emplace_back("job/request_mix").on(all({"creel_elastic"}), request_mix(16 * cpus));
}

// oneTBB is left out: its workers and their memory belong to the process, not to an arena.
void add_footprints(Catalog& rows) {
  PoolNames pools = all();
  std::erase(pools, "tbb");
  rows.emplace_back("lifecycle/2_workers").on(pools, lifecycle(2));

  pools.insert(pools.end(), {"creel_sharded", "creel_priority"});
  Row& idle = rows.emplace_back("memory/idle").on(pools, idle_memory(2)).limit("creel", "bytes", 256 * 1024);
  Row& queued = rows.emplace_back("memory/queued").on(pools, queued_memory()).limit("creel", "bytes", 80);
  for (const char* pool : {"creel", "creel_sharded", "creel_priority"}) {
    idle.target(pool, report_only, "bytes");
    queued.target(pool, report_only, "bytes");
  }
}

}  // namespace

void add_comparison_rows(Catalog& catalog) {
  add_floods(catalog);
  add_trees_and_futures(catalog);
  add_latencies(catalog);
  add_floors(catalog);
  add_short_of_cpus(catalog);
  add_jobs(catalog);
  add_footprints(catalog);
}

// Most run on one CPU and take turns with the worker, so the time is the code's own: it swings neither with
// the cost of moving a cache line nor with the scheduler. Trials are short, for a steady median. The last two
// are there for a fault that only shows between CPUs, such as false sharing or a lost spin.
void add_gate_rows(Catalog& catalog) {
  const auto add = [&](const std::string& name, const char* pool, const Workload& workload) {
    catalog.emplace_back("gate/" + name).on({pool}, workload);
  };
  for (const char* pool : {"creel", "creel_bounded", "creel_sharded", "creel_priority"}) {
    add("backlog", pool, on_one_cpu(backlog(1'000)));
  }
  add("backlog_128B", "creel", on_one_cpu(backlog(1'000, Capture::bytes_128)));
  add("tree", "creel", on_one_cpu(tree(1, (1 << 11) - 1, 2)));
  add("futures", "creel", on_one_cpu(futures(1, 1, 1'000)));
  add("flood", "creel", flood({1, 1, 10'000}));
  add("round_trip", "creel", futures(1, 1'000, 1));
}

}  // namespace creel::bench
