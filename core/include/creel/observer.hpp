#pragma once

#include <creel/task.hpp>

namespace creel {

/// Sees every task that is submitted to a pool, as `Options::trace`. It is called from many threads at once.
class TaskObserver {
 public:
  virtual ~TaskObserver() = default;

  /// Called on the submitter; returns the task to run in this one's place. If that is destroyed without
  /// having run, the task was rejected or dropped.
  [[nodiscard]] virtual Task observe(Task task) = 0;
  /// A `try_` call failed, and so made no task.
  virtual void refused() noexcept = 0;
};

}  // namespace creel
