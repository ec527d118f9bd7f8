#pragma once

#include <utility>

#include <creel/detail/result.hpp>
#include <creel/duration.hpp>
#include <creel/errors.hpp>
#include <creel/sync/deadline.hpp>

namespace creel {

namespace detail {
[[noreturn]] void throw_no_result();
}

/// The outcome of one task. It may outlive its pool. Destroying it neither waits nor cancels; an exception
/// that was never read then goes to the pool's `on_exception`.
///
/// Other threads may wait or cancel while one calls `get`. On an empty future all but `valid` throw
/// std::logic_error.
template <class T>
class Future {
 public:
  using Value = T;

  Future() noexcept = default;
  /// Takes over the consumer's reference. For creel's own use.
  explicit Future(detail::Result<T>* state) noexcept : state_(state) {}

  Future(Future&& other) noexcept : state_(std::exchange(other.state_, nullptr)), taken_(other.taken_) {}
  Future& operator=(Future&& other) noexcept {
    Future old(std::move(other));
    std::swap(state_, old.state_);
    taken_ = old.taken_;
    return *this;
  }
  ~Future() {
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

  /// On a worker of the task's own pool, runs the task if it has not started.
  void wait() const {
    if (!ready()) state_->wait();
  }

  /// Whether it became ready in time.
  bool wait_for(Duration timeout) const { return ready() || state_->wait(sync::Deadline::after(timeout)); }

  [[nodiscard]] bool ready() const { return state().ready(); }

  /// True if this call has made sure that the task will never start: then its callable is destroyed and the
  /// future is ready. A running task is asked to stop.
  bool cancel() { return state().cancel(); }

 private:
  [[nodiscard]] detail::Result<T>& state() const {
    if (state_ == nullptr) detail::throw_no_result();
    return *state_;
  }

  detail::Result<T>* state_ = nullptr;
  bool taken_ = false;
};

}  // namespace creel
