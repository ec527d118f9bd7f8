#pragma once

#include <new>
#include <type_traits>
#include <utility>

#include <creel/detail/pool.hpp>
#include <creel/detail/result.hpp>
#include <creel/future.hpp>
#include <creel/task.hpp>

// How a user's callable becomes a task for a given pool.

namespace creel::detail {

template <class F>
using FutureOf = Future<ValueOf<CallResult<F>>>;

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
    task = pool.decorate(std::move(task));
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
