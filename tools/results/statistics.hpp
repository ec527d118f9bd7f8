#pragma once

#include <span>
#include <vector>

// Statistics on medians. They rest on ranks alone, so they assume no distribution and shrug off outliers.

namespace creel::results {

/// A median and its confidence interval. An end that the sample is too small to give is infinite.
struct Estimate {
  double median = 0;
  double low = 0;
  double high = 0;
};

/// The chances, each between 0 and 1, that the true median lies below and above an interval.
struct Risk {
  double below = 0.025;
  double above = 0.025;
};

/// The middle value, or the mean of the middle two. Throws std::invalid_argument on no values or a NaN, as
/// the estimates do.
[[nodiscard]] double median(std::span<const double> values);

/// The sign test's interval, for a sample whose size was fixed beforehand. At 95% it needs 6 values.
[[nodiscard]] Estimate estimate_median(std::span<const double> values, Risk risk = {});

/// A wider interval that holds for all sizes of a growing sample at once, so the caller may look after each
/// value and stop when it likes. At 95% it needs 7 values.
[[nodiscard]] Estimate estimate_median_sequentially(std::span<const double> values, Risk risk = {});

/// Each numerator over the denominator at the same index. Throws std::invalid_argument if the sizes differ.
[[nodiscard]] std::vector<double> paired_ratios(std::span<const double> numerators,
                                                std::span<const double> denominators);

}  // namespace creel::results
