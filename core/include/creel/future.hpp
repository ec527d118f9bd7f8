#pragma once

#include <utility>

#include <creel/detail/result.hpp>
#include <creel/duration.hpp>
#include <creel/errors.hpp>
#include <creel/sync/deadline.hpp>

namespace creel {

class Executor;

namespace detail {

[[noreturn]] void throw_no_result();

/// How composition reads a future in place of `get`. Both throw std::logic_error unless it is valid.
struct FutureAccess {
  /// The future keeps its state, and is no longer valid.
  template <class Future>
  static auto& borrow(Future& future) {
    if (!future.valid()) throw_no_result();
    future.taken_ = true;
    return future.state();
  }
  /// Takes over the consumer's reference.
  template <class Future>
  static auto& release(Future&& future) {
    borrow(future);
    future.from_call_ = false;
    return *std::exchange(future.state_, nullptr);
  }
};

}  // namespace detail

/// The outcome of one task. It may outlive its pool. Destroying it neither waits nor cancels; an exception
/// that was never read then goes to the pool's `on_exception`.
///
/// Other threads may wait or cancel while one calls `get`. On an empty future all but `valid` throw
/// std::logic_error.
template <class T>
class Future {
 public:
  using Value = T;

  /// Empty, as is one that has been moved from.
  Future() noexcept = default;
  /// Takes over the consumer's reference. For creel's own use.
  explicit Future(detail::Result<T>* state, bool from_call = false) noexcept
      : state_(state), from_call_(from_call) {}

  Future(Future&& other) noexcept : taken_(other.taken_) {
    other.note_use();
    other.from_call_ = false;
    state_ = std::exchange(other.state_, nullptr);
  }
  Future& operator=(Future&& other) noexcept {
    Future old(std::move(other));
    std::swap(state_, old.state_);
    std::swap(from_call_, old.from_call_);
    taken_ = old.taken_;
    return *this;
  }
  ~Future() {
    note_use();
    if (state_ != nullptr) state_->release_consumer();
  }

  /// Whether `get` may be called.
  [[nodiscard]] bool valid() const noexcept { return state_ != nullptr && !taken_; }

  /// Waits, then returns the value or throws the task's exception, or CancelledError if it never ran. Only
  /// once.
  T get() {
    if (taken_) detail::throw_no_result();
    wait();
    taken_ = true;
    return state_->take();
  }

  /// Waits until it is ready. On a worker of the task's own pool, runs a task from `Executor::submit` that
  /// has not started.
  void wait() const {
    if (!ready()) state_->wait();
  }

  /// Whether it became ready in time.
  bool wait_for(Duration timeout) const { return ready() || state_->wait(sync::Deadline::after(timeout)); }

  /// Whether it has its outcome: a value, an error or a cancellation. Never waits for the task. Under GCC the
  /// first use of a coroutine's future, this one too, may destroy that coroutine's parameters.
  [[nodiscard]] bool ready() const { return state().ready(); }

  /// True if this call has made sure that the task will never start: then its callable is destroyed and the
  /// future is ready. A running task is asked to stop, and a future that it returned is cancelled.
  bool cancel() { return state().cancel(); }

  /// Runs `next` with the value on `pool`, and returns the future of its result. An error skips it. Both
  /// calls leave this future empty, and need <creel/then.hpp>.
  template <class F>
  auto then(Executor& pool, F&& next) &&;
  /// As `then`, but `next` runs for an error too, and gets this future, ready.
  template <class F>
  auto on_complete(Executor& pool, F&& next) &&;

 private:
  friend detail::FutureAccess;

  [[nodiscard]] detail::Result<T>& state() const {
    if (state_ == nullptr) detail::throw_no_result();
    note_use();
    return *state_;
  }

  void note_use() const noexcept {
    if (from_call_) [[unlikely]]
      state_->call_has_returned();
  }

  detail::Result<T>* state_ = nullptr;
  bool taken_ = false;
  bool from_call_ = false;  // It is the very object that a coroutine returned. See detail::Launch.
};

}  // namespace creel
