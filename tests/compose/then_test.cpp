#include <creel/then.hpp>

#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include <creel/promise.hpp>

#include "compose/fixture.hpp"

namespace creel::test {
namespace {

int increment(int value) { return value + 1; }

TEST(Promise, GivesAValueAnErrorOrAReference) {
  Promise<std::unique_ptr<int>> value;
  EXPECT_TRUE(value.set_value(std::make_unique<int>(7)));
  EXPECT_EQ(*value.future().get(), 7);

  Promise<void> failing;
  Future<void> failed = failing.future();
  EXPECT_FALSE(failed.ready());
  failing.set_exception(error("boom"));
  EXPECT_EQ(failure_of(failed), "boom");

  int target = 0;
  Promise<int&> reference;
  reference.set_value(target);
  EXPECT_EQ(&reference.future().get(), &target);
}

TEST(Promise, DestroyedOrReplacedUnsetItCancels) {
  Future<int> orphan = Promise<int>().future();
  EXPECT_THROW(orphan.get(), CancelledError);
  Promise<int> promise;
  Future<int> first = promise.future();
  promise = Promise<int>();
  EXPECT_THROW(first.get(), CancelledError);
  promise.set_value(2);
  EXPECT_EQ(promise.future().get(), 2);
}

TEST(Promise, RefusesMisuseAndReportsACancel) {
  Promise<int> promise;
  Future<int> future = promise.future();
  EXPECT_THROW(static_cast<void>(promise.future()), std::logic_error);
  EXPECT_THROW(promise.set_exception(nullptr), std::invalid_argument);
  EXPECT_TRUE(future.cancel());
  EXPECT_FALSE(promise.set_value(1));
  EXPECT_THROW(promise.set_value(2), std::logic_error);
  EXPECT_THROW(future.get(), CancelledError);
}

TEST(Then, RunsEachStepOnItsPool) {
  Executor first(workers(1));
  Executor second(workers(1));
  Future<std::string> text =
      first.submit([] { return std::make_unique<int>(4); })
          .then(second, [&](std::unique_ptr<int> value) { return on(second) ? *value : 0; })
          .then(first, [](int value) { EXPECT_EQ(value, 4); })
          .then(first, [&] { return std::string(on(first) ? "first" : "other"); });
  EXPECT_EQ(text.get(), "first");
  EXPECT_TRUE(shows(first, "accepted=3 completed=3"));
}

TEST(Then, AnErrorSkipsItAndOnCompleteSeesIt) {
  Executor pool(workers(1));
  const auto recover = [](Future<int> done) { return done.ready() ? failure_of(done) : "early"; };
  const auto fail = [](int) -> int { boom(); };
  EXPECT_EQ(pool.submit(one).then(pool, fail).then(pool, increment).on_complete(pool, recover).get(), "boom");
  EXPECT_TRUE(shows(pool, "accepted=3 failed=1"));
  EXPECT_EQ(pool.submit(one).on_complete(pool, recover).get(), "nothing was thrown");
}

TEST(Then, AnUnreadErrorIsReportedOnce) {
  Log log;
  Executor pool({.core_size = 1, .on_exception = log.handler()});
  pool.submit(boom).then(pool, nothing).then(pool, nothing);
  pool.wait_idle();
  EXPECT_EQ(log.text(), "boom");
}

TEST(Then, BadArgumentsLeaveTheFutureAlone) {
  Executor pool({.core_size = 1, .decorate = [](Task) -> Task { boom(); }});
  Promise<int> promise;
  Future<int> future = promise.future();
  const auto chain = [&](int (*next)(int)) { std::move(future).then(pool, next); };
  EXPECT_THROW(chain(nullptr), std::invalid_argument);
  EXPECT_THROW(chain(increment), std::runtime_error);
  promise.set_value(1);
  EXPECT_EQ(future.get(), 1);
  EXPECT_THROW(chain(increment), std::logic_error);
}

TEST(Then, IsDecoratedOnItsCaller) {
  static thread_local int trace = 0;
  Executor pool({.core_size = 1, .decorate = [](Task task) -> Task {
                   return [id = trace, task = std::move(task)]() mutable {
                     trace = id;
                     task();
                   };
                 }});
  Promise<void> promise;
  trace = 7;
  Future<int> seen = promise.future().then(pool, [] { return trace; });
  trace = 8;
  promise.set_value();
  EXPECT_EQ(seen.get(), 7);
}

TEST(Then, PassesAFullPool) {
  for (const Saturation policy :
       {Saturation::abort, Saturation::caller_runs, Saturation::discard, Saturation::block}) {
    Executor pool(tight(policy));
    Gate gate;
    hold(pool, gate);
    Promise<int> promise;
    Future<int> next = promise.future().then(pool, increment);
    promise.set_value(1);
    EXPECT_TRUE(shows(pool, "queued=1 rejected=0 caller_ran=0"));
    gate.open();
    EXPECT_EQ(next.get(), 2);
  }
}

TEST(Then, IsNeverEvicted) {
  Executor pool({.core_size = 1, .queue = Queue::bounded(1), .on_saturation = Saturation::discard_oldest});
  Gate gate;
  hold(pool, gate);
  Promise<int> promise;
  promise.set_value(1);
  Future<int> next = promise.future().then(pool, increment);
  pool.execute(nothing);
  gate.open();
  EXPECT_EQ(next.get(), 2);
}

TEST(Then, FailsIfItsPoolHasShutDownOrGone) {
  for (const bool destroy : {false, true}) {
    std::optional<Executor> pool(workers(1));
    Promise<int> promise;
    Future<int> next = promise.future().then(*pool, increment).then(*pool, increment);
    destroy ? pool.reset() : pool->shutdown();
    promise.set_value(1);
    EXPECT_TRUE(is_refused(next));
  }
}

TEST(Then, IsHandedBackByShutdownNow) {
  Executor pool(workers(1));
  Gate gate;
  hold(pool, gate);
  std::vector<Future<int>> next;
  for (Promise<int>& promise : std::vector<Promise<int>>(2)) {
    next.push_back(promise.future().then(pool, increment));
    promise.set_value(1);
  }
  pool.shutdown_now().at(0)();
  EXPECT_EQ(next[0].get(), 2);
  EXPECT_THROW(next[1].get(), CancelledError);
}

TEST(Then, CancelDestroysTheCallableAndSparesTheSource) {
  Log log;
  Executor pool(workers(1));
  Promise<int> promise;
  Future<void> next =
      promise.future().then(pool, [&, end = on_destruction(log.task("gone"))](int) { log.add("ran"); });
  EXPECT_TRUE(next.cancel());
  EXPECT_EQ(log.text(), "gone");
  EXPECT_TRUE(promise.set_value(1));
  EXPECT_THROW(next.get(), CancelledError);
  EXPECT_TRUE(shows(pool, "accepted=0"));
}

TEST(Then, HasOneFateAgainstCancelAndShutdown) {
  const std::size_t count = scaled(20'000);
  Fates fates(count);
  {
    Executor pool(workers(2));
    std::vector<Promise<void>> promises(count);
    std::vector<Future<void>> futures;
    futures.reserve(count);
    for (std::size_t i = 0; i < count; ++i) futures.push_back(promises[i].future().then(pool, fates.item(i)));
    together(2, [&](std::size_t side) {
      for (std::size_t i = 0; i < count; ++i) {
        if (side == 0) promises[i].set_value();
        if (side == 1 && i % 2 == 0) futures[i].cancel();
        if (side == 1 && i == count * 3 / 4) pool.shutdown();
      }
    });
    for (std::size_t i = 0; i < count; ++i) {
      if (failure_of(futures[i]) != "nothing was thrown") fates.record(i);
    }
  }
  EXPECT_TRUE(fates.one_each());
}

TEST(Then, ALongChainTakesNoStack) {
  Executor pool(workers(2));
  for (const bool succeeds : {true, false}) {
    Promise<int> promise;
    Future<int> last = promise.future();
    for (int i = 0; i < long_chain; ++i) last = std::move(last).then(pool, increment);
    succeeds ? promise.set_value(0) : promise.set_exception(error("boom"));
    if (succeeds) {
      EXPECT_EQ(last.get(), long_chain);
    } else {
      EXPECT_EQ(failure_of(last), "boom");
    }
  }
}

TEST(Flatten, TheCallableLivesUntilTheInnerFutureIsReady) {
  Log log;
  Executor pool(workers(1));
  Promise<int> inner;
  Future<int> outer = pool.submit([&, end = on_destruction(log.task("gone"))] { return inner.future(); });
  pool.wait_idle();
  EXPECT_FALSE(outer.ready());
  EXPECT_EQ(log.text(), "");
  inner.set_value(3);
  EXPECT_EQ(log.text(), "gone");
  EXPECT_EQ(outer.get(), 3);
}

TEST(Flatten, PassesOnValuesErrorsAndCancels) {
  Executor pool(workers(1));
  EXPECT_EQ(pool.submit(one).then(pool, [&](int) { return pool.submit(one); }).get(), 1);
  Future<void> failed = pool.submit([&] { return pool.submit(boom); });
  EXPECT_EQ(failure_of(failed), "boom");
  EXPECT_THROW(pool.submit([] { return Future<int>(); }).get(), std::logic_error);

  for (const bool while_running : {true, false}) {
    Gate gate;
    Promise<int> inner;
    Future<int> outer = pool.submit([&] { return gate.pass(), inner.future(); });
    gate.await(1);
    if (!while_running) gate.open(), pool.wait_idle();
    EXPECT_FALSE(outer.cancel());
    gate.open();
    EXPECT_THROW(outer.get(), CancelledError);
    EXPECT_FALSE(inner.set_value(1));
  }
}

TEST(Flatten, GetOnTheOnlyWorkerRunsBothTasks) {
  Executor pool(workers(1));
  EXPECT_EQ(pool.submit([&] { return pool.submit([&] { return pool.submit(one); }).get(); }).get(), 1);
}

Future<int> descend(Executor& pool, int depth, Promise<int>& bottom) {
  if (depth == 0) return bottom.future();
  return pool.submit([&pool, depth, &bottom] { return descend(pool, depth - 1, bottom); });
}

TEST(Flatten, DeepNestingTakesNoStack) {
  Executor pool(workers(1));
  Promise<int> bottom;
  Future<int> top = descend(pool, long_chain, bottom);
  pool.wait_idle();
  top.cancel();
  EXPECT_THROW(top.get(), CancelledError);
}

TEST(Flatten, ALinkThatReturnsItsSourceDoesNotKeepIt) {
  struct Pinned {
    const std::shared_ptr<int> share;  // Constant, so that a move leaves its source whole.
  };
  const auto counted = std::make_shared<int>();
  Executor pool(workers(1));
  Future<Pinned> last = pool.submit([&] { return Pinned{counted}; });
  for (int i = 0; i < 100; ++i)
    last = std::move(last).on_complete(pool, [](Future<Pinned> done) { return done; });
  pool.wait_idle();
  EXPECT_EQ(counted.use_count(), 2);
}

}  // namespace
}  // namespace creel::test
