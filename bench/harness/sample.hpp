#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <map>
#include <string>

namespace creel::bench {

/// One sample: `real_time` in nanoseconds per operation, `operations`, and any counters.
using Figures = std::map<std::string, double>;

/// How a sample is taken.
struct Settings {
  std::chrono::nanoseconds slice{};  ///< Trials are timed until this has passed, and at least once.
  bool smoke = false;                ///< Tiny sizes.
  bool perf_counters = false;        ///< One more trial, not timed, runs under the perf counters.
  bool median_trial = false;         ///< `real_time` is the median trial's, not the mean of all.

  /// `full`, or in a smoke run a two-hundredth of it, but at least `least`.
  [[nodiscard]] std::size_t sized(std::size_t full, std::size_t least = 1) const {
    return smoke ? std::max(full / 200, least) : full;
  }
};

/// Reads a line of names and values with spaces between. "error CAUSE" is thrown as std::runtime_error.
[[nodiscard]] Figures parse_figures(const std::string& line);

/// Runs `measure` in a process of its own, so that it inherits no heap, threads or state from an earlier
/// sample. Throws std::runtime_error if it throws, crashes or hangs.
[[nodiscard]] Figures isolated(const std::function<Figures()>& measure);

}  // namespace creel::bench
