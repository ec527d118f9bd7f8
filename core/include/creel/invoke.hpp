#pragma once

#include <iterator>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <vector>

#include <creel/detail/package.hpp>
#include <creel/duration.hpp>
#include <creel/executor.hpp>
#include <creel/sync/deadline.hpp>
#include <creel/when.hpp>

// Both calls submit a range of callables under the pool's saturation policy, copying each or, if it cannot be
// copied, moving from it. They return or throw only when every task that started has ended. If the pool
// rejects one, they cancel the others and throw.

namespace creel {

/// No task of `invoke_any` succeeded in time.
class TimeoutError : public std::runtime_error {
 public:
  TimeoutError() : std::runtime_error("creel: no task of invoke_any succeeded in time") {}
};

namespace detail {

/// The tasks of one call, none of them submitted.
class Batch {
 public:
  /// Returns their futures, whose states must outlive `run`.
  template <class Range>
  auto fill(Pool& pool, Range& callables) {
    using Element = decltype(*std::begin(callables));
    using Given = std::conditional_t<std::is_constructible_v<std::decay_t<Element>, Element>, Element,
                                     std::remove_reference_t<Element>&&>;
    static_assert(Runnable<Given>, "invoke_all and invoke_any take a range of callables");
    std::vector<FutureOf<Given>> futures;
    for (auto&& callable : callables)
      add(package(pool, static_cast<Given&&>(callable), futures.emplace_back()));
    return futures;
  }

  /// Submits the tasks and waits until all have ended. At the deadline it cancels what is left, first of all
  /// `race`, the state of a `when_any` over them, if there is one. Returns whether it did cancel `race`.
  bool run(Pool& pool, sync::Deadline deadline, FutureState* race = nullptr);

  struct Part {
    Task task;
    FutureState* state;
  };

 private:
  void add(Task task);

  std::vector<Part> parts_;
};

}  // namespace detail

/// Runs every task, and returns their futures in input order, all ready. Past the timeout it cancels those
/// that are left.
template <class Range>
auto invoke_all(Executor& pool, Range&& tasks, Duration timeout = Duration::max()) {
  const auto deadline = sync::Deadline::after(timeout);
  detail::Batch batch;
  auto futures = batch.fill(*pool.pool(), tasks);
  batch.run(*pool.pool(), deadline);
  return futures;
}

/// Returns the first success and cancels the other tasks, or throws the last error. Past the timeout it
/// cancels them all and throws TimeoutError. Throws std::invalid_argument if there are none.
template <class Range>
decltype(auto) invoke_any(Executor& pool, Range&& tasks, Duration timeout = Duration::max()) {
  const auto deadline = sync::Deadline::after(timeout);
  detail::Batch batch;
  auto futures = batch.fill(*pool.pool(), tasks);
  using Value = typename decltype(futures)::value_type::Value;
  detail::Gather<detail::Gathering::Needs::any, Value> race(futures);
  auto& first = detail::FutureAccess::borrow(race.result);
  if (batch.run(*pool.pool(), deadline, &first)) throw TimeoutError();
  return first.take();
}

}  // namespace creel
