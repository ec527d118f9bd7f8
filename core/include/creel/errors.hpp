#pragma once

#include <stdexcept>
#include <string_view>

#include <creel/stats.hpp>

namespace creel {

/// A pool did not accept a task. `what` gives the reason, the pool's name and its stats.
class RejectedError : public std::runtime_error {
 public:
  enum class Reason {
    saturated,  ///< The pool, or a strand, is full.
    shut_down,  ///< The pool has shut down or is gone.
    no_thread,  ///< The task needed a new worker, which could not start.
  };

  /// `cause` adds to the reason in `what`.
  RejectedError(Reason reason, std::string_view pool_name, const Stats& stats, std::string_view cause = {});

  [[nodiscard]] Reason reason() const noexcept { return reason_; }
  /// The pool at the time, with this rejection counted unless a strand or a scheduler made it.
  [[nodiscard]] const Stats& stats() const noexcept { return stats_; }

 private:
  Reason reason_;
  Stats stats_;
};

/// What a future throws if its task never ran, or its promise was destroyed unset.
class CancelledError : public std::runtime_error {
 public:
  CancelledError() : std::runtime_error("creel: the task was cancelled before it ran") {}
};

}  // namespace creel
