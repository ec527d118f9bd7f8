#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <stop_token>
#include <utility>
#include <vector>

#include <creel/cpus.hpp>
#include <creel/detail/package.hpp>
#include <creel/detail/pool.hpp>
#include <creel/duration.hpp>
#include <creel/errors.hpp>
#include <creel/future.hpp>
#include <creel/options.hpp>
#include <creel/stats.hpp>
#include <creel/task.hpp>
#include <creel/this_task.hpp>
#include <creel/timings.hpp>

namespace creel {

/// A task's level in `Queue::priority`: from 0 to levels - 1, higher first. Other queues have only level 0.
struct Priority {
  constexpr Priority() = default;
  constexpr explicit Priority(std::integral auto value) noexcept : level(static_cast<std::size_t>(value)) {}

  std::size_t level = 0;
};

/// What the `try_` calls take: a Runnable, or a Task as an lvalue.
template <class F>
concept Offerable = Runnable<detail::Offered<F>>;

/// A thread pool. Any thread may call any member, also from a task.
///
/// Every submit call throws std::invalid_argument for an empty callable or a level that the queue lacks. If
/// one throws, its task never runs.
class Executor {
 public:
  /// One worker per usable CPU, and an unbounded FIFO queue.
  Executor() : Executor(Options{}) {}
  /// Throws std::invalid_argument for bad options, and with `prestart` whatever kept a worker from starting.
  explicit Executor(Options options)
      : pool_(detail::Pool::make(std::move(options), *this, std::make_shared<std::stop_source>())) {}
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  /// Waits until the pool is idle, then shuts it down and joins its threads. On one of those threads it shuts
  /// down and returns; accepted tasks still run.
  ~Executor();

  /// Runs the callable on a worker, or applies `on_saturation`. Throws RejectedError after shutdown.
  template <Runnable F>
  void execute(Priority priority, F&& callable) {
    Task task = detail::package(*pool_, std::forward<F>(callable));
    pool_->execute(task, priority.level);
  }
  template <Runnable F>
  void execute(F&& callable) {
    execute(Priority(), std::forward<F>(callable));
  }

  /// As `execute`, with a future for the result.
  template <Runnable F>
  detail::FutureOf<F> submit(Priority priority, F&& callable) {
    detail::FutureOf<F> future;
    Task task = detail::package(*pool_, std::forward<F>(callable), future);
    pool_->execute(task, priority.level);
    return future;
  }
  template <Runnable F>
  detail::FutureOf<F> submit(F&& callable) {
    return submit(Priority(), std::forward<F>(callable));
  }

  /// Waits up to `timeout` for room, and applies no policy. On false the callable is untouched.
  template <Offerable F>
  [[nodiscard]] bool try_execute_for(Priority priority, F&& callable, Duration timeout) {
    detail::require_callable(callable);
    detail::OfferOf offer(
        [&] { return detail::package(*pool_, static_cast<detail::Offered<F>&&>(callable)); });
    return pool_->try_execute(offer, priority.level, sync::Deadline::after(timeout));
  }
  template <Offerable F>
  [[nodiscard]] bool try_execute_for(F&& callable, Duration timeout) {
    return try_execute_for(Priority(), std::forward<F>(callable), timeout);
  }
  /// Never waits for room.
  template <Offerable F>
  [[nodiscard]] bool try_execute(Priority priority, F&& callable) {
    return try_execute_for(priority, std::forward<F>(callable), Duration::zero());
  }
  template <Offerable F>
  [[nodiscard]] bool try_execute(F&& callable) {
    return try_execute(Priority(), std::forward<F>(callable));
  }

  /// As `try_execute_for`, with a future if the task was accepted.
  template <Offerable F>
  [[nodiscard]] std::optional<detail::FutureOf<F>> try_submit_for(Priority priority, F&& callable,
                                                                  Duration timeout) {
    detail::require_callable(callable);
    detail::FutureOf<F> future;
    detail::OfferOf offer(
        [&] { return detail::package(*pool_, static_cast<detail::Offered<F>&&>(callable), future); });
    if (!pool_->try_execute(offer, priority.level, sync::Deadline::after(timeout))) return std::nullopt;
    return future;
  }
  template <Offerable F>
  [[nodiscard]] std::optional<detail::FutureOf<F>> try_submit_for(F&& callable, Duration timeout) {
    return try_submit_for(Priority(), std::forward<F>(callable), timeout);
  }
  /// Never waits for room.
  template <Offerable F>
  [[nodiscard]] std::optional<detail::FutureOf<F>> try_submit(Priority priority, F&& callable) {
    return try_submit_for(priority, std::forward<F>(callable), Duration::zero());
  }
  template <Offerable F>
  [[nodiscard]] std::optional<detail::FutureOf<F>> try_submit(F&& callable) {
    return try_submit(Priority(), std::forward<F>(callable));
  }

  /// Waits until no task is outstanding, and the futures of all earlier ones are ready. The pool stays
  /// usable. Throws std::logic_error on the pool's own worker.
  void wait_idle() { static_cast<void>(pool_->wait_idle(sync::Deadline::never())); }
  /// Whether the pool became idle in time.
  bool wait_idle_for(Duration timeout) { return pool_->wait_idle(sync::Deadline::after(timeout)); }

  /// Sets both sizes in one step, and starts workers for the backlog. Workers above the new max retire
  /// between tasks. A bad pair throws std::invalid_argument and changes nothing.
  void resize(std::size_t core_size, std::size_t max_size) { pool_->resize(core_size, max_size); }

  /// Rejects new tasks, and lets accepted ones run. Does not wait.
  void shutdown() { pool_->shutdown(); }
  /// Rejects new tasks, asks running ones to stop, and returns the queued ones in the order in which they
  /// would have started. Calling one runs it and completes its future.
  std::vector<Task> shutdown_now() {
    std::stop_source stop = pool_->stop_source();
    std::vector<Task> unrun = pool_->shutdown_now();
    stop.request_stop();
    return unrun;
  }
  /// Whether the pool reached State::terminated in time. Throws std::logic_error on the pool's own worker.
  bool await_termination(Duration timeout = Duration::max()) {
    return pool_->await_termination(sync::Deadline::after(timeout));
  }

  [[nodiscard]] State state() const noexcept { return pool_->state(); }
  /// Takes no lock.
  [[nodiscard]] Stats stats() const noexcept { return pool_->stats(); }
  /// Takes no lock. Both histograms are empty without `Options::timings`.
  [[nodiscard]] Timings timings() const { return pool_->timings(); }
  /// The options in force, with the defaults filled in.
  [[nodiscard]] Options options() const { return pool_->options(); }

  /// For creel's own use.
  [[nodiscard]] const std::shared_ptr<detail::Pool>& pool() const noexcept { return pool_; }

 private:
  std::shared_ptr<detail::Pool> pool_;
};

}  // namespace creel
