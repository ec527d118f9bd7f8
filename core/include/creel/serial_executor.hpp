#pragma once

#include <cstddef>
#include <utility>

#include <creel/executor.hpp>

namespace creel {

namespace detail {
class Strand;
}

/// A strand: runs its tasks on a pool in the order of their submission, one at a time, each seeing all that
/// the earlier ones did. It has no thread of its own, and submitting takes no lock. Any thread may call any
/// member, also from a task.
///
/// The pool's capacity and saturation policy do not apply. Inside one of the strand's tasks, waiting for a
/// later one throws std::logic_error.
class SerialExecutor {
 public:
  /// At most `capacity` tasks wait; 0 throws std::invalid_argument. The pool may be destroyed first.
  explicit SerialExecutor(Executor& pool, std::size_t capacity = unlimited);
  SerialExecutor(const SerialExecutor&) = delete;
  SerialExecutor& operator=(const SerialExecutor&) = delete;
  /// Does not wait for the tasks, which still run.
  ~SerialExecutor();

  /// Throws RejectedError if the strand is full, or its pool has shut down or is gone. An exception from the
  /// task goes to the pool's `on_exception`.
  template <Runnable F>
  void execute(F&& callable) {
    Task task = detail::package(pool_, std::forward<F>(callable));
    push_or_throw(task);
  }

  /// Throws RejectedError if the strand is full. If the pool has shut down or is gone, the future does.
  template <Runnable F>
  detail::FutureOf<F> submit(F&& callable) {
    detail::FutureOf<F> future;
    Task task = detail::package(pool_, std::forward<F>(callable), future);
    push_or_fail(task);
    return future;
  }

  /// The tasks that have not started. A cancelled one counts until the strand reaches it.
  [[nodiscard]] std::size_t backlog() const noexcept;

 private:
  void push_or_throw(Task& task);
  void push_or_fail(Task& task);

  detail::Pool& pool_;
  detail::Strand* strand_;  // One reference, which also keeps `pool_`.
};

}  // namespace creel
