// A future's state against cancel, inline get and continuations, and the memory of large callables.

#include <array>
#include <chrono>
#include <memory>
#include <utility>
#include <vector>

#include "pools.hpp"

namespace creel::model {
namespace {

using detail::FutureState;

/// A task and its future, with no pool.
struct Pair {
  template <class F>
  explicit Pair(F callable) : Pair(new detail::Packaged<F>(std::in_place, std::move(callable))) {}
  template <class F>
  explicit Pair(detail::Packaged<F>* packaged)
      : state(packaged), task(detail::task_of(state)), future(packaged) {}

  FutureState* state;
  Task task;
  Future<int> future;
};

const Model future_cancel("future/cancel", 3000, [] {
  int runs = 0;
  bool cancelled = false;
  Pair pair([&runs, owned = std::make_unique<int>(1)] { return runs += *owned; });
  Actor producer([&] { choose(4) != 0 ? pair.task() : void(pair.task = Task()); });
  Actor canceller([&] { cancelled = maybe() && pair.future.cancel(); });
  if (maybe()) pair.future.wait_for(std::chrono::milliseconds(1));
  if (maybe()) require(outcome_of(pair.future) == runs, "the future holds what the task did");
  canceller.join();
  pair.future = {};
  producer.join();
  require(!cancelled || runs == 0, "a cancelled task never starts");
});

const Model future_stop("future/stop", 1500, [] {
  struct Link final : detail::StopLink {
    explicit Link(sync::Latch& latch) : stopped(latch) {}
    void request() noexcept override { stopped.open(); }
    sync::Latch& stopped;
  };
  sync::Latch stopped;
  int message = 0;
  Pair pair([&] {
    detail::Context::own().state->set_stop_link(std::make_unique<Link>(stopped));
    stopped.wait();
    return message;
  });
  const Actor producer([&] { pair.task(); });
  dawdle();
  message = 1;
  const bool cancelled = pair.future.cancel();
  require(outcome_of(pair.future) == (cancelled ? 0 : 1), "a running task is asked to stop");
});

const Model future_continuation("future/continuation", 2000, [] {
  struct Then final : detail::Continuation {
    void fire() noexcept override {
      outcome += outcome_of(future) + 1;
      future = {};
    }
    Future<int> future;
    int outcome = 0;
  } then;
  Pair pair([] { return 1; });
  const bool runs = maybe();
  Actor producer([&] { runs ? pair.task() : void(pair.task = Task()); });
  then.future = std::move(pair.future);
  if (!pair.state->attach(then)) then.fire();
  producer.join();
  require(then.outcome == (runs ? 2 : 1), "the continuation fires once, with the outcome");
});

// A worker's `get` against another worker, `cancel` and `shutdown_now`.
const Model future_inline("future/inline_get", 1500, [] {
  int runs = 0;
  Future<int> child;
  sync::Latch submitted;
  const std::size_t workers = 1 + choose(2);
  Executor pool(any_options(workers, workers));
  Future<int> parent = pool.submit([&] {
    child = pool.submit([&] { return ++runs; });
    submitted.open();
    child.wait();
    return runs;
  });
  submitted.wait();
  if (choose(3) == 0) child.cancel();
  if (choose(3) == 0) {
    for (Task& task : pool.shutdown_now()) task();
  }
  require(outcome_of(parent) == outcome_of(child), "the parent saw what the child did");
  pool.wait_idle();
  const Stats stats = pool.stats();
  require(stats.accepted == 2 && stats.completed + stats.dropped == 2, "each task is counted once");
});

// An inline run frees a place, though its worker does not come back to the queue.
const Model future_inline_room("future/inline_get_makes_room", 1000, [] {
  Count steps;
  Options options = any_options(1, 1, 1);
  options.on_saturation = Saturation::block;
  Executor pool(options);
  pool.execute([&] {
    Future<void> child = pool.submit([] {});
    steps.add();
    child.get();
    steps.await(2);
  });
  steps.await(1);
  pool.execute([] {});
  steps.add();
});

// A task that moves to another pool is not run by a worker of the first.
const Model future_moved("future/handed_back", 2500, [] {
  struct Worker final : detail::Host {
    void run_inline(FutureState& state) noexcept override {
      state.run();
      state.publish_inlined();
    }
  } worker;
  int given = 0;
  Pair pair([&] { return given; });
  const Actor pool([&] {
    given = 1;
    pair.state->accepted_by(1, false);
    dawdle();
    if (pair.state->take_back() == FutureState::Claim::open) given = 2;
    pair.task();
  });
  detail::Context::own().host = &worker;
  detail::Context::own().worker_of = 1;
  require(pair.future.get() > 0, "the task sees what came before its acceptance");
});

const Model box_free("box/free", 500, [] {
  std::array<Task, 2> tasks;
  Count ran;
  sync::Latch made;
  const Actor maker([&] {
    for (Task& task : tasks)
      task = [&ran, large = std::array<int, 16>{}]() mutable { large[0] = static_cast<int>(ran.add()); };
    made.open();
  });
  made.wait();
  const Actor runner([&] { tasks[0](); });
  tasks[1]();
});

}  // namespace
}  // namespace creel::model
