// Futures that feed futures, and parallel_for.

#include <array>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include <creel/coroutine.hpp>
#include <creel/parallel_for.hpp>
#include <creel/promise.hpp>
#include <creel/then.hpp>
#include <creel/when.hpp>

#include "pools.hpp"

namespace creel::model {
namespace {

const Model compose_then("compose/then", 1000, [] {
  Executor pool(any_options(1, 1));
  Promise<int> promise;
  Future<int> next = promise.future().then(pool, [](int value) { return value + 1; });
  const Actor setter([&] { promise.set_value(1); });
  dawdle();
  const bool cancelled = choose(4) != 0 && next.cancel();
  require(outcome_of(next) == (cancelled ? 0 : 2), "a continuation runs unless it was cancelled");
});

// A task returns a future, and another worker or a canceller follows it there.
const Model compose_relay("compose/returned_future", 1000, [] {
  Executor pool(any_options(2, 2));
  Future<int> outer = pool.submit([&] { return pool.submit([] { return 1; }); });
  const Future<void> waiter = pool.submit([&] { outer.wait(); });
  dawdle();
  const bool cancels = maybe();
  if (cancels) outer.cancel();
  require(outcome_of(outer) == 1 || cancels, "the outer future has the inner one's value");
  waiter.wait();
});

const Model compose_when("compose/when", 1500, [] {
  std::array<Promise<int>, 2> promises;
  std::vector<Future<int>> inputs;
  inputs.reserve(promises.size());
  for (Promise<int>& promise : promises) inputs.push_back(promise.future());
  const Actor one([&] { promises[0].set_value(1); });
  const Actor other([&] { promises[1].set_value(2); });
  if (maybe()) return require(when_any(std::move(inputs)).get() > 0, "when_any has one of the values");
  Future<std::vector<int>> all = when_all(std::move(inputs));
  if (maybe() || !all.cancel()) require(all.get() == std::vector{1, 2}, "when_all has every value");
});

Future<int> pass_on(Future<int> input, std::unique_ptr<int> parameter) {
  co_return co_await input + *parameter;
}

// The checker sees the compiler's own accesses to the frame.
const Model compose_coroutine("compose/coroutine", 1000, [] {
  Promise<int> promise;
  Future<int> input = promise.future();
  const Actor setter([&] {
    dawdle();
    promise.set_value(1);
  });
  Future<int> sum = pass_on(std::move(input), std::make_unique<int>(2));
  dawdle();
  if (maybe()) return;
  const Actor waiter([&] { sum.wait(); });
  require(sum.get() == 3, "the coroutine ends once");
});

const Model compose_loop("compose/parallel_for", 800, [] {
  std::array<int, 4> calls{};
  Executor pool(any_options(2, 2));
  parallel_for(pool, std::size_t{0}, calls.size(), [&](std::size_t i) {
    dawdle();
    ++calls[i];
  });
  require(calls == std::array{1, 1, 1, 1}, "each index is called once");
});

// The only worker is held, so the helper outlives its loop, and the last of the two to leave counts it out.
const Model compose_unhelped("compose/unhelped_loop", 800, [] {
  Count release;
  Executor pool(any_options(1, 1));
  pool.execute([&] { release.await(1); });
  parallel_for(pool, 0, 2, [&](int i) {
    if (i == 1) release.add();
  });
  pool.wait_idle();
  require(pool.pool()->unhelped_loops().load(sync::relaxed) == 0, "the loop is counted out");
});

}  // namespace
}  // namespace creel::model
