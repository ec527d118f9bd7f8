#pragma once

#include <prometheus/collectable.h>
#include <prometheus/metric_family.h>

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include <creel/executor.hpp>

namespace creel {

/// The metrics of any number of pools, under Micrometer's names and labelled with each pool's name.
/// docs/services.md lists them. Any thread may call any member.
class PrometheusCollector final : public prometheus::Collectable {
 public:
  /// Reports the pool until it is destroyed. It replaces one of its name that has terminated or is gone.
  /// Throws std::invalid_argument if a live pool has the name, or the name is not UTF-8.
  void add(const Executor& pool);

  /// Reads the pools, and takes none of their locks.
  [[nodiscard]] std::vector<prometheus::MetricFamily> Collect() const override;

 private:
  struct Watched {
    std::weak_ptr<detail::Pool> pool;
    std::size_t capacity = 0;
  };

  mutable std::mutex mutex_;
  std::map<std::string, Watched> pools_;
};

}  // namespace creel
