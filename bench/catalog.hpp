#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "bench/pools/jdk.hpp"
#include "bench/workloads/workloads.hpp"

namespace creel::bench {

using PoolNames = std::vector<std::string>;

/// One workload in one shape, on the pools that are measured side by side. Pools that are skipped here are
/// left out, with their targets.
class Row {
 public:
  struct Entry {
    std::string pool;
    std::function<Figures(const Settings&)> measure;
    Figures targets{};  ///< Written with every sample.
  };

  /// `name` is "workload/shape".
  explicit Row(std::string name) : name_(std::move(name)) {}

  /// Adds pools of the roster.
  Row& on(const PoolNames& pools, const Workload& workload);
  /// Adds a measurement that makes its own pool. It runs in a process of its own.
  Row& on(std::string pool, std::function<void(Meter&)> measure);
  Row& on_jdk(const PoolNames& pools, const jdk::Request& request);

  /// In `metric`, `pool` is to be `ratio` times as good as the best of `against`, which is "peers" or pools
  /// joined by commas. A ratio of 0 is only reported.
  Row& target(const std::string& pool, double ratio, const std::string& metric = "real_time",
              const std::string& against = "peers");
  /// `metric` is to be at most `most`.
  Row& limit(const std::string& pool, const std::string& metric, double most);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

 private:
  Row& annotate(const std::string& pool, const std::string& key, double value);

  std::string name_;
  std::vector<Entry> entries_;
};

using Catalog = std::deque<Row>;

/// The rows that set creel beside its peers, with their targets.
void add_comparison_rows(Catalog& catalog);
/// A row for each public call of Executor, and for each saturation policy.
void add_call_rows(Catalog& catalog);
/// Strands, delayed tasks, drain, and the cost of timings.
void add_service_rows(Catalog& catalog);
/// Continuations, parallel loops, coroutines, and the calls that wait for several tasks.
void add_compose_rows(Catalog& catalog);
/// The short, steady rows under "gate/", of creel alone.
void add_gate_rows(Catalog& catalog);

}  // namespace creel::bench
