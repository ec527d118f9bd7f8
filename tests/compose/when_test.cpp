#include <creel/when.hpp>

#include <atomic>
#include <functional>
#include <memory>
#include <vector>

#include <creel/invoke.hpp>
#include <creel/promise.hpp>

#include "compose/fixture.hpp"

namespace creel::test {
namespace {

using Tasks = std::vector<std::function<int()>>;

template <class T>
std::vector<Future<T>> futures_of(std::vector<Promise<T>>& promises) {
  std::vector<Future<T>> futures;
  futures.reserve(promises.size());
  for (Promise<T>& promise : promises) futures.push_back(promise.future());
  return futures;
}

int fail() { boom(); }

// A task that ends only when it is asked to stop.
struct Sleeper {
  std::function<int()> task() {
    return [this] {
      ++started;
      this_task::sleep_for(1h);
      ++ended;
      return 0;
    };
  }
  std::atomic<int> started{0};
  std::atomic<int> ended{0};
};

TEST(WhenAll, KeepsInputOrder) {
  std::vector<Promise<int>> promises(3);
  Future<std::vector<int>> all = when_all(futures_of(promises));
  for (const int i : {2, 0, 1}) {
    EXPECT_FALSE(all.ready());
    promises.at(static_cast<std::size_t>(i)).set_value(i);
  }
  EXPECT_EQ(all.get(), (std::vector{0, 1, 2}));
  EXPECT_TRUE(when_all(std::vector<Future<int>>()).get().empty());
}

TEST(WhenAll, TakesVoidAndReferences) {
  std::vector<Promise<void>> signals(1);
  Future<void> all = when_all(futures_of(signals));
  signals[0].set_value();
  EXPECT_NO_THROW(all.get());

  int target = 0;
  std::vector<Promise<int&>> references(1);
  references[0].set_value(target);
  EXPECT_EQ(&when_all(futures_of(references)).get().at(0).get(), &target);
}

TEST(WhenAll, FailsAtOnceAndLetsTheOthersGoOn) {
  std::vector<Promise<int>> promises(2);
  Future<std::vector<int>> all = when_all(futures_of(promises));
  promises[1].set_exception(error("first"));
  EXPECT_EQ(failure_of(all), "first");
  EXPECT_TRUE(promises[0].set_value(0));
}

TEST(WhenAll, CancelReachesTheInputs) {
  std::vector<Promise<int>> promises(2);
  EXPECT_TRUE(when_all(futures_of(promises)).cancel());
  for (Promise<int>& promise : promises) EXPECT_FALSE(promise.set_value(0));
}

TEST(WhenAll, SeesTasksThatADestroyedPoolNeverRan) {
  Future<std::vector<int>> all;
  {
    Executor pool(workers(1));
    Gate gate;
    hold(pool, gate);
    std::vector<Future<int>> futures;
    futures.push_back(pool.submit(one));
    all = when_all(std::move(futures));
    pool.shutdown_now();
  }
  EXPECT_THROW(all.get(), CancelledError);
}

TEST(WhenAny, TakesTheFirstSuccessAndCancelsTheRest) {
  std::vector<Promise<int>> promises(3);
  Future<int> any = when_any(futures_of(promises));
  promises[0] = {};
  EXPECT_FALSE(any.ready());
  promises[2].set_value(2);
  EXPECT_EQ(any.get(), 2);
  EXPECT_FALSE(promises[1].set_value(1));
}

TEST(WhenAny, ThrowsTheLastErrorAndReportsTheOthers) {
  Log log;
  Executor pool({.core_size = 1, .on_exception = log.handler()});
  std::vector<Promise<int>> promises(1);
  std::vector<Future<int>> futures = futures_of(promises);
  futures.push_back(pool.submit(fail));
  Future<int> any = when_any(std::move(futures));
  pool.wait_idle();
  promises[0].set_exception(error("last"));
  EXPECT_EQ(failure_of(any), "last");
  EXPECT_EQ(log.text(), "boom");
}

TEST(WhenAny, RefusesNothingAndEmptyFutures) {
  EXPECT_THROW(static_cast<void>(when_any(std::vector<Future<int>>())), std::invalid_argument);
  EXPECT_THROW(static_cast<void>(when_any(std::vector<Future<int>>(1))), std::logic_error);
}

TEST(WhenAny, DeepNestingTakesNoStack) {
  Promise<int> bottom;
  Future<int> top = bottom.future();
  for (int i = 0; i < long_chain / 5; ++i) {
    std::vector<Future<int>> inner;
    inner.push_back(std::move(top));
    top = when_any(std::move(inner));
  }
  EXPECT_TRUE(top.cancel());
  EXPECT_FALSE(bottom.set_value(1));
}

TEST(WhenAny, RacesItsInputsAndACancel) {
  Executor pool(workers(3));
  for (std::size_t round = 0; round < scaled(5'000); ++round) {
    std::vector<Future<int>> futures;
    while (futures.size() < 4) futures.push_back(pool.submit(one));
    Future<int> any = when_any(std::move(futures));
    if (round % 2 == 0 && any.cancel()) {
      ASSERT_THROW(any.get(), CancelledError);
    } else {
      ASSERT_EQ(any.get(), 1);
    }
  }
}

TEST(InvokeAll, ReturnsReadyFuturesInOrder) {
  Executor pool(workers(2));
  const Tasks tasks{one, fail, [] { return 3; }};
  std::vector<Future<int>> futures = invoke_all(pool, tasks);
  for (const Future<int>& future : futures) EXPECT_TRUE(future.ready());
  EXPECT_EQ(futures[0].get(), 1);
  EXPECT_EQ(failure_of(futures[1]), "boom");
  EXPECT_EQ(futures[2].get(), 3);
  EXPECT_TRUE(invoke_all(pool, Tasks()).empty());
}

TEST(InvokeAll, MovesFromWhatItCannotCopy) {
  Log log;
  Executor pool(workers(1));
  std::vector<Task> tasks;
  tasks.emplace_back(log.task("ran"));
  invoke_all(pool, tasks);
  EXPECT_EQ(log.text(), "ran");
  EXPECT_FALSE(tasks[0]);
}

TEST(Invoke, IsSafeOnTheOnlyWorker) {
  Executor pool(workers(1));
  for (const Duration timeout : {Duration::max(), Duration(patience)}) {
    const auto both = [&] {
      return invoke_all(pool, Tasks{one, one}, timeout).at(1).get() +
             invoke_any(pool, Tasks{one, one}, timeout);
    };
    EXPECT_EQ(pool.submit(both).get(), 2);
  }
}

// Calls `check` where the caller only waits, where it blocks for room, and twice where it runs the tasks.
void in_each_role(const std::function<void(Executor&)>& check) {
  Executor pool(workers(1));
  check(pool);
  pool.submit([&] { check(pool); }).get();
  for (const Saturation policy : {Saturation::block, Saturation::caller_runs}) {
    Executor full(tight(policy));
    Gate gate;
    hold(full, gate);
    check(full);
  }
}

TEST(InvokeAll, ATimeoutCancelsWhatIsLeft) {
  in_each_role([](Executor& pool) {
    Sleeper sleeper;
    std::vector<Future<int>> futures = invoke_all(pool, Tasks(2, sleeper.task()), 10ms);
    EXPECT_EQ(sleeper.started, sleeper.ended);
    EXPECT_TRUE(futures[0].ready());
    EXPECT_THROW(futures[1].get(), CancelledError);
  });
}

TEST(InvokeAny, ATimeoutThrows) {
  in_each_role([](Executor& pool) {
    Sleeper sleeper;
    EXPECT_THROW(invoke_any(pool, Tasks(2, sleeper.task()), 10ms), TimeoutError);
    EXPECT_EQ(sleeper.started, sleeper.ended);
    EXPECT_THROW(invoke_any(pool, Tasks{one}, -1s), TimeoutError);
  });
}

TEST(InvokeAny, StopsTheLosersAndWaitsForThem) {
  Executor pool(workers(2));
  Sleeper sleeper;
  const auto winner = [&] { return eventually([&] { return sleeper.started == 1; }) ? 7 : 0; };
  EXPECT_EQ(invoke_any(pool, Tasks{sleeper.task(), winner}), 7);
  EXPECT_EQ(sleeper.ended, 1);
}

TEST(InvokeAny, ThrowsTheLastErrorOrRefusesNothing) {
  Log log;
  Executor pool({.core_size = 1, .on_exception = log.handler()});
  const Tasks tasks{fail, []() -> int { throw std::out_of_range("last"); }};
  EXPECT_THROW(invoke_any(pool, tasks), std::out_of_range);
  EXPECT_THROW(invoke_any(pool, Tasks()), std::invalid_argument);
}

TEST(Invoke, ARejectionEndsTheOthersFirst) {
  Sleeper sleeper;
  const Tasks tasks(2, sleeper.task());
  Executor pool(tight(Saturation::abort));
  EXPECT_TRUE(is_rejected(RejectedError::Reason::saturated, [&] { invoke_all(pool, tasks); }));
  EXPECT_EQ(sleeper.started, sleeper.ended);
  pool.shutdown();
  EXPECT_TRUE(is_rejected(RejectedError::Reason::shut_down, [&] { invoke_any(pool, tasks); }));
}

TEST(InvokeAll, ShutdownNowReleasesIt) {
  Sleeper sleeper;
  Executor pool(workers(1));
  Executor caller(workers(1));
  auto call = caller.submit([&] { return invoke_all(pool, Tasks(2, sleeper.task())); });
  ASSERT_TRUE(comes_to(pool, "active=1 queued=1"));
  pool.shutdown_now();
  EXPECT_THROW(call.get().at(1).get(), CancelledError);
}

}  // namespace
}  // namespace creel::test
