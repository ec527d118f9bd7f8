#pragma once

#include <cstddef>
#include <vector>

#include <creel/duration.hpp>

namespace creel::sizing {

/// A summary of times. A percentile is the least time that that share of them does not exceed.
struct Distribution {
  Duration mean{};
  Duration p50{};
  Duration p99{};
  Duration max{};

  friend bool operator==(const Distribution&, const Distribution&) = default;
};

/// All zero if there are no times.
[[nodiscard]] Distribution summarise(std::vector<Duration> times);

/// What a pool did with a load. The totals mean what they do in Stats.
struct Outcome {
  std::size_t accepted = 0;
  std::size_t rejected = 0;
  std::size_t dropped = 0;
  std::size_t caller_ran = 0;
  std::size_t largest_pool_size = 0;
  Distribution wait{};     ///< From arrival to start, over the tasks that ran.
  Distribution latency{};  ///< From arrival to finish, over the tasks that ran.

  /// The share of all tasks that were rejected or dropped.
  [[nodiscard]] double rejected_share() const {
    return static_cast<double>(rejected + dropped) / static_cast<double>(accepted + rejected + caller_ran);
  }

  friend bool operator==(const Outcome&, const Outcome&) = default;
};

}  // namespace creel::sizing
