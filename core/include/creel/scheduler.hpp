#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <creel/detail/alarm.hpp>
#include <creel/duration.hpp>
#include <creel/executor.hpp>

namespace creel {

/// Gives tasks to a pool when they fall due. It has one thread, which runs none of them and sleeps in
/// between. Any thread may call any member, also from a task.
class Scheduler {
 public:
  /// The pool may be destroyed first. Throws std::system_error if the thread cannot start.
  explicit Scheduler(Executor& pool);
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  /// Cancels the tasks that are not due. Does not wait for the others, which still run.
  ~Scheduler();

  /// Runs the callable on the pool, no sooner than `delay` from now. The pool then accepts it beyond its
  /// capacity; if it has shut down or is gone, the future throws RejectedError. Cancelling a task that is not
  /// due frees it at once.
  template <Runnable F>
  detail::FutureOf<F> submit_after(Duration delay, F&& callable) {
    detail::require_callable(callable);
    detail::FutureOf<F> future;
    detail::Alarm* alarm = nullptr;
    Task task =
        detail::package(pool_, detail::Delayed<std::decay_t<F>>(std::forward<F>(callable), alarm), future);
    add(task, *alarm, delay);
    return future;
  }

  /// The tasks that are neither cancelled nor given to the pool.
  [[nodiscard]] std::size_t pending() const noexcept;

 private:
  void add(Task& task, detail::Alarm& alarm, Duration delay);

  detail::Pool& pool_;
  detail::Timetable* timetable_;  // One reference, which also keeps `pool_`.
};

}  // namespace creel
