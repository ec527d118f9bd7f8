#pragma once

#include <cstdint>
#include <vector>

#include <creel/duration.hpp>

namespace creel {

/// A snapshot of many times, each kept to within 2%.
class Histogram {
 public:
  Histogram() = default;
  /// For creel's own use.
  Histogram(std::vector<std::uint64_t> buckets, Duration sum) noexcept;

  [[nodiscard]] std::uint64_t count() const noexcept;
  /// The least time that a share `q` of all do not exceed: 0.5 is the median, 1 the longest. Zero if there
  /// are none. Throws std::invalid_argument unless `q` is from 0 to 1.
  [[nodiscard]] Duration quantile(double q) const;
  /// How many are at most `limit`. Exact if that is a power of two of nanoseconds.
  [[nodiscard]] std::uint64_t count_up_to(Duration limit) const noexcept;
  [[nodiscard]] Duration sum() const noexcept { return sum_; }

 private:
  std::vector<std::uint64_t> buckets_;
  Duration sum_{};
};

/// What `Options::timings` has measured since the pool began.
struct Timings {
  /// From a task's submit call to its start. Follow-up work waits from when it may start.
  Histogram wait;
  /// From its start to its end, whether or not it threw.
  Histogram run;
};

}  // namespace creel
