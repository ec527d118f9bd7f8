#pragma once

#include <type_traits>
#include <utility>

#include <creel/detail/callable.hpp>
#include <creel/detail/follow.hpp>
#include <creel/detail/package.hpp>
#include <creel/executor.hpp>
#include <creel/future.hpp>

// Future::then and Future::on_complete.

namespace creel {
namespace detail {

/// Calls F with what it needs from a Future<T>.
template <class T, class F, Sequel::Needs Need>
struct Fed {
  F next;
  Sequel* sequel;

  decltype(auto) operator()() {
    if constexpr (Need == Sequel::Needs::outcome) {
      static_assert(CallableWith<F, Future<T>>, "the callable of on_complete must take the Future");
      return call_once(next, Future<T>(static_cast<Result<T>*>(&sequel->release_source())));
    } else if constexpr (std::is_void_v<T>) {
      static_assert(Runnable<F>, "after a Future<void>, the callable of then takes no value");
      return call_task(next);
    } else {
      static_assert(CallableWith<F, T>, "the callable of then must take the future's value");
      // The value lives as long as the callable, so a coroutine may take it by reference.
      return call_once(next, static_cast<Result<T>&>(sequel->source()).value());
    }
  }
};

/// The state of a continuation.
template <class Callable>
class Following final : public Sequel, public Packaged<Callable> {
 public:
  template <class F>
  Following(Executor& pool, Needs needs, F&& next)
      : Sequel(pool.pool(), needs),
        Packaged<Callable>(std::in_place, Callable{std::forward<F>(next), this}) {}

 private:
  void discard() noexcept override {
    Packaged<Callable>::discard();
    leave_source();
  }
};

template <Sequel::Needs Need, class T, class F>
auto follow(Future<T>& source, Executor& pool, F&& next) {
  using Callable = Fed<T, std::decay_t<F>, Need>;
  if (!source.valid()) throw_no_result();
  require_callable(next);
  auto* state = new Following<Callable>(pool, Need, std::forward<F>(next));
  FutureOf<Callable> future(state);
  prepare_follow_up(*state, *pool.pool());
  state->start(FutureAccess::release(source), *state);
  return future;
}

}  // namespace detail

template <class T>
template <class F>
auto Future<T>::then(Executor& pool, F&& next) && {
  return detail::follow<detail::Sequel::Needs::value>(*this, pool, std::forward<F>(next));
}

template <class T>
template <class F>
auto Future<T>::on_complete(Executor& pool, F&& next) && {
  return detail::follow<detail::Sequel::Needs::outcome>(*this, pool, std::forward<F>(next));
}

}  // namespace creel
