#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "tools/gate/verdict.hpp"

// The order of the runs, and when to stop. It knows no processes and no clock.

namespace creel::gate {

enum class Side { old_program, new_program };

struct Experiment {
  std::size_t benchmarks = 0;
  /// Runs one benchmark of one program once, and returns its time.
  std::function<double(std::size_t benchmark, Side side)> measure;
  /// Asked before each pair, with the share of the benchmarks that are settled.
  std::function<bool(double settled)> may_continue;
  std::uint32_t seed = 0;
};

/// Takes pairs of adjacent runs, in rounds over the benchmarks that are not settled, until all are or the
/// experiment may not continue. Each round has a random order, and in every two pairs of a benchmark each
/// program goes first once. Returns a finding for each benchmark.
[[nodiscard]] std::vector<Finding> interleave(const Experiment& experiment, const Rule& rule);

}  // namespace creel::gate
