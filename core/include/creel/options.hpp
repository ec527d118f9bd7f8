#pragma once

#include <concepts>
#include <cstddef>
#include <exception>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include <creel/duration.hpp>
#include <creel/observer.hpp>
#include <creel/placement.hpp>
#include <creel/task.hpp>

namespace creel {

class Executor;

/// No limit, for `max_size` or a queue's capacity.
inline constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();
/// A size that the pool works out itself.
inline constexpr std::size_t automatic = unlimited - 1;

/// Where accepted tasks wait. A capacity is exact, and commits no memory up front.
class Queue {
 public:
  /// Which function made the queue; `automatic` for the default constructor.
  enum class Kind { automatic, handoff, bounded, unbounded, sharded, priority };

  /// The most levels that `priority` takes.
  static constexpr std::size_t max_levels = 256;

  /// No choice made: `unbounded`, and growth defaults to `threads_first`.
  constexpr Queue() = default;

  /// No waiting: a task is accepted only if a worker is free for it.
  static constexpr Queue handoff() { return {Kind::handoff, 0}; }
  /// FIFO, with room for `capacity` tasks beside those that have a worker. 0 is `handoff`.
  static constexpr Queue bounded(std::size_t capacity) {
    return capacity == 0 ? handoff() : Queue{Kind::bounded, capacity};
  }
  /// FIFO without a limit.
  static constexpr Queue unbounded() { return {Kind::unbounded, unlimited}; }
  /// No limit and a lane per submitter, FIFO within each lane. For many cores.
  static constexpr Queue sharded() { return {Kind::sharded, unlimited}; }
  /// One FIFO per level under one capacity; a higher level always goes first.
  static constexpr Queue priority(std::size_t levels, std::size_t capacity = unlimited) {
    return {Kind::priority, capacity, levels};
  }

  [[nodiscard]] constexpr Kind kind() const noexcept { return kind_; }
  /// 0 for `handoff`, and `unlimited` where there is no limit.
  [[nodiscard]] constexpr std::size_t capacity() const noexcept { return capacity_; }
  /// 1 for all but `priority`.
  [[nodiscard]] constexpr std::size_t levels() const noexcept { return levels_; }

  friend constexpr bool operator==(const Queue&, const Queue&) = default;

 private:
  constexpr Queue(Kind kind, std::size_t capacity, std::size_t levels = 1)
      : kind_(kind), capacity_(capacity), levels_(levels) {}

  Kind kind_ = Kind::automatic;
  std::size_t capacity_ = unlimited;
  std::size_t levels_ = 1;
};

/// When a pool grows from its core size towards its max size.
enum class Growth {
  automatic,      ///< `queue_first` if a queue is named, else `threads_first`.
  queue_first,    ///< Only once the queue is full, as in the JDK.
  threads_first,  ///< As soon as every worker is busy.
};

/// What a submit does when every worker is busy, the queue is full and the pool is at its max size.
enum class Saturation {
  abort,           ///< Throws RejectedError.
  caller_runs,     ///< Runs the task inside the submit call.
  discard,         ///< Drops the new task.
  discard_oldest,  ///< Drops the oldest queued task to make room.
  block,           ///< Waits for room.
};

/// One of the Saturation policies, or a callable that is given the refused task and the pool.
class SaturationPolicy {
 public:
  /// Runs inside the submit call, which throws what it throws. A task that it leaves alone is dropped.
  using Handler = std::function<void(Task&&, Executor&)>;

  SaturationPolicy(Saturation builtin = Saturation::abort) noexcept : builtin_(builtin) {}
  template <std::invocable<Task&&, Executor&> F>
  SaturationPolicy(F handler) : handler_(std::move(handler)) {}

  /// Empty for a custom handler.
  [[nodiscard]] std::optional<Saturation> builtin() const noexcept { return builtin_; }
  /// Empty for a built-in policy.
  [[nodiscard]] const Handler& handler() const noexcept { return handler_; }

  friend bool operator==(const SaturationPolicy& policy, Saturation builtin) noexcept {
    return policy.builtin_ == builtin;
  }

 private:
  std::optional<Saturation> builtin_;
  Handler handler_;
};

/// How a worker waits for its next task.
enum class Idle {
  adaptive,  ///< One worker spins briefly for as long as that pays; the rest sleep.
  park,      ///< Nobody spins.
  spin,      ///< One idle worker never sleeps.
};

/// Everything that can be chosen about a pool. docs/options.md explains each field.
struct Options {
  /// Threads are called name-1, name-2, ...
  std::string name = "creel";
  /// Workers that stay when idle. By default usable_cpus(), at most `max_size`.
  std::size_t core_size = automatic;
  /// The most workers, or `unlimited`. By default `core_size`, at least 1.
  std::size_t max_size = automatic;
  /// By default unbounded. Naming one changes the default of `growth`.
  Queue queue{};
  Growth growth = Growth::automatic;
  /// How long a worker above the core size stays idle before it retires.
  Duration keep_alive = std::chrono::seconds(60);
  /// Core workers retire too.
  bool core_timeout = false;
  /// The core workers are up, and the queue's first memory is touched, when the constructor returns.
  bool prestart = false;
  SaturationPolicy on_saturation{};
  Idle idle = Idle::adaptive;
  /// Nobody overtakes a blocked submitter.
  bool fair = false;
  Placement placement{};
  /// Gets each exception that nobody can collect, on any thread. By default one line goes to stderr.
  std::function<void(std::exception_ptr)> on_exception{};
  /// Called once, in State::tidying.
  std::function<void()> on_terminated{};
  /// Runs on a new worker, given its index. If it throws, the thread counts as one that could not start.
  std::function<void(std::size_t)> on_thread_start{};
  /// Runs on a worker after its last task, given its index.
  std::function<void(std::size_t)> on_thread_stop{};
  /// Wraps each task, on the thread that submits it.
  std::function<Task(Task)> decorate{};
  /// Bytes of stack per worker; 0 is the system's default.
  std::size_t stack_size = 0;
  /// The nice value of each worker, from -20 to 19.
  std::optional<int> nice{};
  /// Keeps the histograms that Executor::timings returns.
  bool timings = false;
  /// Sees every task; a TraceRecorder, say.
  std::shared_ptr<TaskObserver> trace{};
};

/// The options with every default filled in. Throws std::invalid_argument, naming the field and its value,
/// if no pool can have them.
[[nodiscard]] Options resolve(Options options);

}  // namespace creel
