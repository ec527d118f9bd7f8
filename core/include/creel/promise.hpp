#pragma once

#include <exception>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include <creel/detail/pending.hpp>
#include <creel/future.hpp>
#include <creel/sync/platform.hpp>

namespace creel {

/// Completes a future by hand. Destroyed unset, it completes it with CancelledError.
///
/// The setters return false if the future had been cancelled. A second set throws std::logic_error, also when
/// two threads race. Whoever sees the future ready may destroy the promise.
template <class T>
class Promise {
 public:
  Promise() : Promise(new detail::Pending<T>) {}
  Promise(Promise&& other) noexcept : unset_(other.take()), future_(std::move(other.future_)) {}
  /// A promise that is overwritten unset gives CancelledError too.
  Promise& operator=(Promise&& other) noexcept {
    Promise old(std::move(other));
    old.unset_.store(unset_.exchange(old.take(), sync::relaxed), sync::relaxed);
    std::swap(future_, old.future_);
    return *this;
  }
  ~Promise() {
    if (State* state = take()) state->abandon();
  }

  /// Only once: then it throws std::logic_error.
  [[nodiscard]] Future<T> future() {
    if (!future_.valid()) throw std::logic_error("creel: the promise has given its future away");
    return std::move(future_);
  }

  /// If moving the value throws, the future gets that exception.
  template <class Value = T>
    requires(!std::is_void_v<T>)
  bool set_value(std::type_identity_t<Value> value) {
    return set(
        [&](State& state) { state.set_from([&]() -> Value&& { return std::forward<Value>(value); }); });
  }
  bool set_value()
    requires std::is_void_v<T>
  {
    return set([](State& state) { state.set_from([] {}); });
  }
  /// Throws std::invalid_argument for a null pointer.
  bool set_exception(std::exception_ptr error) {
    if (!error) throw std::invalid_argument("creel: set_exception was given no exception");
    return set([&](State& state) { state.fail(std::move(error)); });
  }

 private:
  using State = detail::Result<T>;

  explicit Promise(State* state) noexcept : unset_(state), future_(state) {}

  State* take() noexcept { return unset_.exchange(nullptr, sync::relaxed); }

  template <class Fill>
  bool set(Fill fill) {
    State* state = take();
    if (state == nullptr) throw std::logic_error("creel: the promise is already set, or has been moved from");
    if (state->claim() != State::Claim::open) {
      state->release_producer();
      return false;
    }
    try {
      fill(*state);
    } catch (...) {
      state->fail(std::current_exception());
    }
    state->complete();
    return true;
  }

  sync::Atomic<State*> unset_;  // The producer's reference.
  Future<T> future_;
};

}  // namespace creel
