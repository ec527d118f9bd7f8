#pragma once

#include <stdexcept>
#include <string_view>

#include <creel/stats.hpp>

namespace creel {

/// A pool did not accept a task. `what` gives the reason, the pool's name and its stats.
class RejectedError : public std::runtime_error {
 public:
  enum class Reason { saturated, shut_down, no_thread };

  /// `cause` adds to the reason in `what`.
  RejectedError(Reason reason, std::string_view pool_name, const Stats& stats, std::string_view cause = {});

  [[nodiscard]] Reason reason() const noexcept { return reason_; }
  /// The pool at the time, with this rejection counted.
  [[nodiscard]] const Stats& stats() const noexcept { return stats_; }

 private:
  Reason reason_;
  Stats stats_;
};

/// What the future of a task that never ran throws.
class CancelledError : public std::runtime_error {
 public:
  CancelledError() : std::runtime_error("creel: the task was cancelled before it ran") {}
};

}  // namespace creel
