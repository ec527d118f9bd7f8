#pragma once

#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include <creel/detail/callable.hpp>
#include <creel/detail/pool.hpp>
#include <creel/detail/result.hpp>
#include <creel/future.hpp>
#include <creel/task.hpp>

// How a user's callable becomes a task for a given pool.

namespace creel::detail {

/// The state of a task that returns a Future<T>.
template <class T>
class Flattened : public Result<T>, private Relay {
 protected:
  template <class Make>
  void set_from(Make&& make) {
    Result<T>& returned = FutureAccess::release(make());
    if (returned.ready() && returned.succeeded()) {
      // No relay, or a chain of links that each return their source would keep them all.
      const Future<T> own(&returned);
      return take_value(returned);
    }
    inner = &returned;
    outer = this;
    this->begin_relay();
  }

 private:
  Relay* relay() noexcept final { return this; }
  void move_value() final { take_value(*static_cast<Result<T>*>(inner)); }
  void take_value(Result<T>& from) {
    Result<T>::set_from([&from]() -> decltype(auto) { return from.value(); });
  }
};

/// The state for a callable that returns R. It holds an lvalue reference as it is, and anything else by
/// value.
template <class R>
struct StateFor {
  using Type = Result<std::conditional_t<std::is_lvalue_reference_v<R>, R, std::remove_cvref_t<R>>>;
};
template <class T>
struct StateFor<Future<T>> {
  using Type = Flattened<T>;
};
template <class T>
struct StateFor<Future<T>&&> : StateFor<Future<T>> {};

template <class F>
using FutureOf = Future<typename StateFor<CallResult<F>>::Type::Value>;

/// The state of a task from `submit`, with the callable in the same allocation.
template <class F>
class Packaged : public StateFor<CallResult<F>>::Type {
 public:
  template <class From>
  Packaged(std::in_place_t /*tag*/, From&& callable) : callable_(std::forward<From>(callable)) {}

 protected:
  ~Packaged() override {}  // NOLINT(modernize-use-equals-default): that would be deleted, for the union.
  void discard() noexcept override { std::destroy_at(std::addressof(callable_)); }

 private:
  void call() final {
    this->set_from([this]() -> decltype(auto) { return call_task(callable_); });
  }

  union {
    F callable_;
  };
};

/// The task that holds the producer's reference to a state.
[[nodiscard]] inline Task task_of(FutureState* state) noexcept {
  Task task;
  ::new (task.cell().storage) FutureState*(state);
  task.cell().ops = &FutureState::task_ops;
  return task;
}

template <class F>
[[nodiscard, gnu::always_inline]] inline Task package(Pool& pool, F&& callable) {
  if constexpr (std::is_same_v<std::decay_t<F>, Task>) require_callable(callable);
  Task task(std::forward<F>(callable));
  if (pool.decorates()) [[unlikely]]
    pool.decorate(task);
  return task;
}

/// Also sets `future`.
template <class F>
[[nodiscard]] Task package(Pool& pool, F&& callable, FutureOf<F>& future) {
  require_callable(callable);
  auto* state = new Packaged<std::decay_t<F>>(std::in_place, std::forward<F>(callable));
  future = FutureOf<F>(state);
  Task task = task_of(state);
  if (pool.decorates()) [[unlikely]]
    state->decorate(pool);
  return task;
}

template <class Make>
class OfferOf final : public Offer {
 public:
  explicit OfferOf(Make make) : make_(make) {}
  Task make() override { return make_(); }

 private:
  Make make_;
};

/// A Task cannot be copied, so the `try_` calls move from one that is given as an lvalue, if they succeed.
template <class F>
using Offered = std::conditional_t<std::is_same_v<F, Task&>, Task, F>;

}  // namespace creel::detail
