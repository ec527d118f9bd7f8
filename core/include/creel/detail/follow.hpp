#pragma once

#include <exception>
#include <memory>
#include <utility>

#include <creel/detail/future_state.hpp>
#include <creel/detail/pool.hpp>
#include <creel/sync/platform.hpp>

// How work that follows from a future reaches its pool.

namespace creel::detail {

/// Marks a new state as follow-up work and wraps it in the pool's decorators. If one throws, the state has
/// been abandoned.
void prepare_follow_up(FutureState& state, Pool& pool);

/// Hands the producer's reference to the pool, beyond its capacity. Returns the reason if it stays the
/// caller's.
[[nodiscard]] std::exception_ptr send_follow_up(FutureState& state, const std::weak_ptr<Pool>& pool) noexcept;

/// The RejectedError of a pool that takes no follow-up work. Null stands for one that is gone.
[[nodiscard]] std::exception_ptr refusal_by(const Pool* pool) noexcept;

/// Sends one state's task to a pool when another state, its source, is ready.
class Sequel : private Continuation {
 public:
  /// With `value`, the source's error or cancellation becomes the task's, which never reaches the pool.
  enum class Needs : bool { value, outcome };

  Sequel(const std::shared_ptr<Pool>& pool, Needs needs) noexcept : pool_(pool), needs_(needs) {}

  /// Takes over the source's consumer and the task's producer.
  void start(FutureState& source, FutureState& task) noexcept;

  /// For the running task.
  [[nodiscard]] FutureState& source() const noexcept { return *source_; }
  [[nodiscard]] FutureState& release_source() noexcept { return *std::exchange(source_, nullptr); }

 protected:
  ~Sequel() = default;
  /// Called by `fire`, and when the task's callable has been destroyed. The second call frees the source.
  void leave_source() noexcept;

 private:
  void fire() noexcept final;

  std::weak_ptr<Pool> pool_;
  FutureState* source_ = nullptr;
  FutureState* task_ = nullptr;
  sync::Atomic<bool> one_left_;
  Needs needs_;
};

}  // namespace creel::detail
