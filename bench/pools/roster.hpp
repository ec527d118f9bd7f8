#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "bench/pools/pool.hpp"

namespace creel::bench {

/// A pool with its settings, under the name that ends its benchmarks' names.
struct PoolKind {
  std::string name;
  std::function<std::unique_ptr<Pool>(std::size_t workers)> make{};  ///< Empty if it is skipped here.
  std::string version{};

  /// A pool whose workers have all started, and have each run a task.
  [[nodiscard]] std::unique_ptr<Pool> make_warm(std::size_t workers) const;
};

/// Every C++ peer, installed or not.
[[nodiscard]] const std::vector<PoolKind>& peers();
/// creel under each set of options that is measured.
[[nodiscard]] const std::vector<PoolKind>& creel_pools();
/// One of either, `bare` or `tbb_enqueue`. Throws std::invalid_argument for an unknown name.
[[nodiscard]] const PoolKind& pool_named(const std::string& name);

}  // namespace creel::bench
