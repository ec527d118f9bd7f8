#pragma once

#include <coroutine>
#include <exception>
#include <memory>
#include <type_traits>
#include <utility>

#include <creel/detail/context.hpp>
#include <creel/detail/launch.hpp>
#include <creel/detail/suspension.hpp>
#include <creel/executor.hpp>
#include <creel/future.hpp>

// Makes Future a coroutine's return type. Such a coroutine starts at once, on its caller. Its future is ready
// when its frame has been destroyed.

namespace creel {
namespace detail {

/// What the promise types of all Futures share.
class CoroutineBase {
 public:
  CoroutineBase(const CoroutineBase&) = delete;
  CoroutineBase& operator=(const CoroutineBase&) = delete;

  struct End : std::suspend_always {
    template <class Promise>
    void await_suspend(std::coroutine_handle<Promise> handle) const noexcept {
      handle.promise().end(handle, handle.promise().result().launch);
    }
  };

  std::suspend_never initial_suspend() const noexcept { return {}; }
  End final_suspend() const noexcept { return {}; }
  void unhandled_exception() const noexcept { state_->fail(std::current_exception()); }

  [[nodiscard]] FutureState& state() const noexcept { return *state_; }

 protected:
  explicit CoroutineBase(FutureState* state) noexcept;
  /// A frame that another library's awaitable destroys cancels its future.
  ~CoroutineBase();

 private:
  void end(std::coroutine_handle<> own, Launch& launch) noexcept;

  FutureState* state_;
};

template <class T>
class CoroutineOf : public CoroutineBase {
 public:
  CoroutineOf() : CoroutineBase(new Launched<T>) {}
  Future<T> get_return_object() noexcept { return Future<T>(&result(), call_outlasts_suspension); }

  [[nodiscard]] Launched<T>& result() const noexcept { return static_cast<Launched<T>&>(state()); }
};

template <class T>
struct CoroutinePromise : CoroutineOf<T> {
  template <class From = T>
    requires std::is_convertible_v<From, T>
  void return_value(From&& value) {
    this->result().set_from([&]() -> From&& { return std::forward<From>(value); });
  }
};

template <>
struct CoroutinePromise<void> : CoroutineOf<void> {
  void return_void() {
    result().set_from([] {});
  }
};

template <class Promise>
Suspension::Coroutine coroutine_of(std::coroutine_handle<Promise> handle) noexcept {
  if constexpr (std::is_base_of_v<CoroutineBase, Promise>) {
    return {handle, &handle.promise().state()};
  } else {
    return {handle, nullptr};
  }
}

template <class T>
class FutureAwaiter final : private Suspension {
 public:
  explicit FutureAwaiter(Future<T>& future) : awaited_(&FutureAccess::borrow(future)) {}

  [[nodiscard]] bool await_ready() const noexcept { return awaited_->ready(); }
  template <class Promise>
  bool await_suspend(std::coroutine_handle<Promise> handle) {
    return suspend_until(coroutine_of(handle), *awaited_);
  }
  T await_resume() {
    check();
    return awaited_->take();
  }

 private:
  Result<T>* awaited_;
};

class PoolAwaiter final : private Suspension {
 public:
  explicit PoolAwaiter(const Executor& pool) noexcept : target_(pool.pool()) {}

  [[nodiscard]] bool await_ready() const noexcept { return false; }
  template <class Promise>
  bool await_suspend(std::coroutine_handle<Promise> handle) {
    return suspend_to(coroutine_of(handle), target_);
  }
  void await_resume() {
    check();
    if (const Context& context = Context::own();
        context.state != nullptr && context.state->stop_link() != nullptr)
      static_cast<TaskStop*>(context.state->stop_link())->follow(context.pool);
  }

 private:
  std::weak_ptr<Pool> target_;
};

}  // namespace detail

/// As `get`, without holding a thread. The coroutine goes on in the pool where it was running, or gets
/// RejectedError if that has shut down. If it was in none, it goes on where the future is completed.
template <class T>
detail::FutureAwaiter<T> operator co_await(Future<T>& future) {
  return detail::FutureAwaiter<T>(future);
}
template <class T>
detail::FutureAwaiter<T> operator co_await(Future<T>&& future) {
  return detail::FutureAwaiter<T>(future);
}

/// Awaiting this queues the coroutine on `pool`, beyond its capacity, even if it is running there. Throws
/// RejectedError if the pool has shut down.
[[nodiscard]] inline detail::PoolAwaiter resume_on(Executor& pool) noexcept {
  return detail::PoolAwaiter(pool);
}

}  // namespace creel

template <class T, class... Parameters>
struct std::coroutine_traits<creel::Future<T>, Parameters...> {
  using promise_type = creel::detail::CoroutinePromise<T>;
};
