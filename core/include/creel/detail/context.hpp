#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include <creel/sync/platform.hpp>

namespace creel::detail {

class FutureState;
class Pool;

/// A worker, as the tasks that it runs see it.
class Host {
 public:
  /// Runs a task that was claimed while it lay in this worker's queue.
  virtual void run_inline(FutureState& state) noexcept = 0;

 protected:
  ~Host() = default;
};

/// What the calling thread is doing for a pool.
struct Context {
  /// The pool whose task is running, on a worker or under `caller_runs`.
  Pool* pool = nullptr;
  /// The running task's future, if it has one.
  FutureState* state = nullptr;
  /// Set while the thread takes tasks from the pool `worker_of`.
  Host* host = nullptr;
  /// The ids of the pool that started this thread, and of one that cannot finish until the current call
  /// returns.
  std::uint64_t worker_of = 0;
  std::uint64_t holding_up = 0;
  /// The id of the strand whose turn is running.
  std::uint64_t strand = 0;
  std::optional<std::size_t> worker_index;

  [[nodiscard]] static Context& own() noexcept { return sync::per_thread<Context>(); }
};

/// Gives a variable a value until the end of the scope.
template <class T>
class [[nodiscard]] Scoped {
 public:
  Scoped(T& variable, std::type_identity_t<T> value) noexcept
      : variable_(variable), outer_(std::exchange(variable, value)) {}
  Scoped(const Scoped&) = delete;
  Scoped& operator=(const Scoped&) = delete;
  ~Scoped() { variable_ = outer_; }

 private:
  T& variable_;
  T outer_;
};

}  // namespace creel::detail
