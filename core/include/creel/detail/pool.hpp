#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <stop_token>
#include <string_view>
#include <vector>

#include <creel/detail/context.hpp>
#include <creel/stats.hpp>
#include <creel/sync/deadline.hpp>

namespace creel {

class Executor;
class Task;
struct Options;
struct Timings;

namespace detail {

class Stopwatch;

/// A task that is built only once it has been accepted, so that a refusal leaves the user's callable alone.
class Offer {
 public:
  virtual Task make() = 0;

 protected:
  ~Offer() = default;
};

/// The pool behind an Executor: the one door from the headers to the compiled library. Workers share its
/// ownership, so it may outlive its Executor, shut down.
class Pool : public std::enable_shared_from_this<Pool> {
 public:
  /// Takes the stop source from the caller, so that ThreadSanitizer sees all uses of it.
  [[nodiscard]] static std::shared_ptr<Pool> make(Options options, Executor& executor,
                                                  std::shared_ptr<std::stop_source> stop);

  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  virtual ~Pool();

  /// Admits the task or applies the saturation policy. What is left in `task` is the caller's to destroy.
  virtual void execute(Task& task, std::size_t level) = 0;
  /// Applies no policy. The offer is built, on this thread, only if the result is true.
  [[nodiscard]] virtual bool try_execute(Offer& offer, std::size_t level, sync::Deadline deadline) = 0;
  /// Accepts work that follows from accepted work, beyond the capacity. False, with `task` untouched, if the
  /// pool has shut down or has no worker and cannot start one. Throws std::bad_alloc.
  [[nodiscard]] virtual bool follow(Task& task, std::size_t level) = 0;

  /// Whether `decorate` does anything.
  [[nodiscard]] bool decorates() const noexcept { return decorates_; }
  /// Wraps a task in all that the options ask for.
  virtual void decorate(Task& task) = 0;

  [[nodiscard]] virtual bool wait_idle(sync::Deadline deadline) = 0;
  virtual void resize(std::size_t core_size, std::size_t max_size) = 0;
  virtual void shutdown() = 0;
  /// The caller then requests stop.
  [[nodiscard]] virtual std::vector<Task> shutdown_now() = 0;
  [[nodiscard]] virtual bool await_termination(sync::Deadline deadline) = 0;
  /// What destroying the Executor does.
  virtual void close() noexcept = 0;
  /// Whether `close` has seen the pool to its end.
  [[nodiscard]] virtual bool closed() const noexcept = 0;

  [[nodiscard]] virtual State state() const noexcept = 0;
  [[nodiscard]] virtual Stats stats() const noexcept = 0;
  struct Sizes {
    std::size_t core;
    std::size_t max;
  };
  /// Unlike `stats`, reads nothing that workers write. During a resize the two may not belong together.
  [[nodiscard]] virtual Sizes sizes() const noexcept = 0;
  [[nodiscard]] virtual Options options() const = 0;
  [[nodiscard]] virtual std::string_view name() const noexcept = 0;
  [[nodiscard]] Timings timings() const;
  /// Null without `Options::timings`.
  [[nodiscard]] Stopwatch* stopwatch() const noexcept { return stopwatch_.get(); }
  /// Gives `on_exception` an error that nobody can collect.
  virtual void report(const std::exception_ptr& error) noexcept = 0;

  /// Above 0, and never reused.
  [[nodiscard]] std::uint64_t id() const noexcept { return id_; }
  /// An id that no pool has or will have.
  [[nodiscard]] static std::uint64_t fresh_id() noexcept;
  [[nodiscard]] std::stop_source& stop_source() const noexcept { return *stop_; }

  /// The loops of `parallel_for` that have ended with all their helpers still queued.
  [[nodiscard]] sync::Atomic<std::size_t>& unhelped_loops() noexcept { return unhelped_loops_; }

  /// Whether the calling thread is one of the pool's workers, at work.
  [[nodiscard]] bool on_own_worker() const noexcept {
    return Context::own().host != nullptr && Context::own().worker_of == id_;
  }

 protected:
  Pool(const Options& options, std::shared_ptr<std::stop_source> stop);

 private:
  std::uint64_t id_;
  bool decorates_;
  std::shared_ptr<std::stop_source> stop_;
  std::unique_ptr<Stopwatch> stopwatch_;
  sync::Atomic<std::size_t> unhelped_loops_;
};

/// What `Pool::report` does by default, and once the pool is gone: one line on stderr.
void print_error(const char* pool_name, const std::exception_ptr& error) noexcept;

}  // namespace detail
}  // namespace creel
