#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "tools/results/statistics.hpp"

// What the timings of one benchmark prove. docs/regression-gate.md gives the argument.

namespace creel::gate {

/// In rising order of concern.
enum class Verdict { faster, pass, unclear, regression };

[[nodiscard]] std::string_view name_of(Verdict verdict);

struct Rule {
  double threshold = 0.1;    ///< The slowdown that is a regression, as a fraction.
  double confidence = 0.95;  ///< Half of the rest is the chance of any false alarm in a whole comparison.
};

/// The positive times of adjacent runs of the two programs, paired by index.
struct Samples {
  std::vector<double> old_ns;
  std::vector<double> new_ns;
};

struct Finding {
  Verdict verdict = Verdict::unclear;
  /// More pairs are not needed. A verdict that is not settled is the best that the pairs so far allow.
  bool settled = false;
  std::size_t pairs = 0;
  double old_ns = 0;  ///< The median.
  double new_ns = 0;  ///< The median.
  /// Of new / old - 1 over the pairs, so that 0.2 is 20% slower.
  results::Estimate change;
  /// The smallest slowdown whose interval would have lain above zero, with this noise and this many pairs.
  double detectable = 0;
};

/// Judges one of `benchmarks` benchmarks. It may be asked again after every pair. With no pairs the finding
/// is unclear, and its figures are NaN.
[[nodiscard]] Finding judge(const Samples& samples, const Rule& rule, std::size_t benchmarks);

/// `regression` if any finding is one, else `unclear` if any is, else `pass`.
[[nodiscard]] Verdict overall(std::span<const Finding> findings);

}  // namespace creel::gate
