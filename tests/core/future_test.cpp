// Futures, cancelling, and waits on the pool's own workers: promises 2, 9 and 11.

#include <memory>

#include "suites.hpp"

namespace creel::test {
namespace {

TEST(Future, HoldsMoveOnlyValuesAndReferences) {
  Executor pool({.core_size = 1});
  int target = 0;
  EXPECT_EQ(*pool.submit([] { return std::make_unique<int>(7); }).get(), 7);
  EXPECT_EQ(&pool.submit([&]() -> int& { return target; }).get(), &target);
}

TEST(Future, GetMayBeCalledOnce) {
  Executor pool({.core_size = 1});
  Future<void> future = pool.submit(nothing);
  EXPECT_TRUE(future.valid());
  future.get();
  EXPECT_FALSE(future.valid());
  EXPECT_THROW(future.get(), std::logic_error);
  EXPECT_THROW(Future<int>().get(), std::logic_error);
  EXPECT_THROW(Future<int>().wait(), std::logic_error);
}

TEST(Future, DroppingItNeitherWaitsNorCancelsAndFreesTheValue) {
  Log log;
  Executor pool({.core_size = 1});
  Gate gate;
  hold(pool, gate);
  pool.submit([&] { return on_destruction(log.task("freed")); });
  gate.open();
  pool.wait_idle();
  EXPECT_EQ(log.text(), "freed");
}

TEST_P(RoomyQueue, CancelDestroysAQueuedTaskAtOnceAndItCountsAsQueuedUntilReached) {
  Log log;
  Executor pool(sized(1, 1));
  Gate gate;
  hold(pool, gate);
  Future<void> future = pool.submit([&, capture = on_destruction(log.task("destroyed"))] { log.add("ran"); });
  std::jthread waiter([&] { future.wait(); });
  await_quiet();
  EXPECT_TRUE(future.cancel());
  EXPECT_EQ(log.text(), "destroyed");
  EXPECT_TRUE(future.ready());
  waiter.join();
  EXPECT_THROW(future.get(), CancelledError);
  EXPECT_TRUE(shows(pool, "queued=1 dropped=0"));
  gate.open();
  pool.wait_idle();
  EXPECT_TRUE(shows(pool, "accepted=2 completed=1 queued=0 dropped=1"));
  EXPECT_EQ(log.text(), "destroyed");
}

TEST_P(RoomyQueue, ShutdownNowLeavesCancelledTasksOut) {
  Executor pool(sized(1, 1));
  Gate gate;
  hold(pool, gate);
  EXPECT_TRUE(pool.submit(nothing).cancel());
  Future<void> later = pool.submit(boom);
  std::vector<Task> unrun = pool.shutdown_now();
  ASSERT_EQ(unrun.size(), 1U);
  EXPECT_TRUE(shows(pool, "dropped=2 queued=0"));
  EXPECT_TRUE(later.cancel());
  unrun[0]();
  EXPECT_THROW(later.get(), CancelledError);
}

TEST_P(EveryQueue, CancelAsksARunningTaskToStopAndNoOther) {
  Executor pool(sized(2, 2));
  Gate gate;
  const auto task = [held = gate.task()](const std::stop_token& token) {
    held();
    return token.stop_requested();
  };
  Future<bool> cancelled = pool.submit(task);
  Future<bool> other = pool.submit(task);
  gate.await(2);
  EXPECT_FALSE(cancelled.cancel());
  EXPECT_FALSE(cancelled.ready());
  gate.open();
  EXPECT_TRUE(cancelled.get());
  EXPECT_FALSE(other.get());
  EXPECT_FALSE(pool.submit(task).get());
}

TEST(Future, CancelEndsASleepThatHasBegunOrIsYetToBegin) {
  Executor pool({.core_size = 1});
  for (const bool asleep : {true, false}) {
    Gate gate;
    Future<bool> slept = pool.submit([held = gate.task()] {
      held();
      return this_task::sleep_for(std::chrono::hours::max());
    });
    gate.await(1);
    if (asleep) gate.open();
    await_quiet();
    EXPECT_FALSE(slept.cancel());
    gate.open();
    EXPECT_FALSE(slept.get());
  }
}

TEST_P(EveryQueue, ACancelThatRacesTheStartTellsTheTruth) {
  constexpr std::size_t tasks = scaled(2000);
  Fates fates(tasks);
  Executor pool(sized(2, 2, Saturation::block));
  std::size_t cancelled = 0;
  for (std::size_t i = 0; i < tasks; ++i) {
    Future<void> future = pool.submit(fates.item(i));
    for (std::size_t look = 0; look < i % 64 * 8 && !future.ready();) ++look;
    if (!future.cancel()) continue;
    fates.record(i);
    ++cancelled;
  }
  pool.wait_idle();
  EXPECT_TRUE(fates.one_each());
  EXPECT_EQ(pool.stats().dropped, cancelled);
  EXPECT_EQ(pool.stats().completed, tasks - cancelled);
}

TEST_P(EveryQueue, AnUntimedWaitOnAWorkerRunsThatTaskAndNoOther) {
  Log log;
  Executor pool(sized(1, 1, Saturation::block));
  pool.execute([&] {
    pool.execute(log.task("other"));
    Future<void> waited = pool.submit(log.task("waited"));
    Future<void> failing = pool.submit(boom);
    EXPECT_FALSE(waited.wait_for(100us));
    waited.wait();
    EXPECT_THROW(failing.get(), std::runtime_error);
    EXPECT_TRUE(shows(pool, "accepted=4 completed=2 failed=1 active=1 queued=1"));
    log.add("parent");
  });
  pool.wait_idle();
  EXPECT_EQ(log.text(), "waited parent other");
  EXPECT_TRUE(shows(pool, "accepted=4 completed=4 dropped=0 active=0 queued=0"));
}

TEST(Future, AWorkerRunsNoTaskOfAnotherPoolNorOneThatWasHandedBack) {
  Executor pool({.core_size = 1});
  Executor other({.core_size = 1});
  Gate gate;
  hold(other, gate);
  const Future<void> foreign = other.submit(nothing);
  pool.execute([&] {
    foreign.wait();
    const Future<void> own = pool.submit(nothing);
    const std::jthread dropper([unrun = pool.shutdown_now()] { await_quiet(); });
    own.wait();
  });
  await_quiet();
  EXPECT_FALSE(foreign.ready());
  gate.open();
  pool.wait_idle();
  EXPECT_TRUE(shows(pool, "accepted=2 completed=1 dropped=1"));
}

TEST_P(EveryQueue, AWorkerMayNotWaitForItsOwnPool) {
  Executor pool(sized(1, 1));
  Executor other({.core_size = 1});
  EXPECT_THROW(pool.submit([&] { pool.wait_idle(); }).get(), std::logic_error);
  EXPECT_THROW(pool.submit([&] { pool.wait_idle_for(1s); }).get(), std::logic_error);
  EXPECT_THROW(pool.submit([&] { pool.await_termination(1s); }).get(), std::logic_error);
  EXPECT_NO_THROW(pool.submit([&] { other.wait_idle(); }).get());
}

TEST_P(EveryQueue, C18_ATaskFloodsItsOwnBlockingPool) {
  std::size_t ran = 0;
  Executor pool(sized(1, 1, Saturation::block));
  pool.execute([&] {
    for (std::size_t i = 0; i < scaled(100'000); ++i) pool.execute([&ran, i] { ran += ran == i ? 1 : 0; });
    EXPECT_EQ(pool.stats().queued, scaled(100'000));
  });
  pool.wait_idle();
  EXPECT_EQ(ran, scaled(100'000));
}

TEST_P(EveryQueue, C18_AChainOfTasksDoesNotGrowTheStack) {
  std::size_t ran = 0;
  bool inside = false;
  Executor pool(sized(1, 1, Saturation::block));
  const std::function<void()> link = [&] {
    ASSERT_FALSE(std::exchange(inside, true));
    if (++ran < scaled(20'000)) pool.execute(std::cref(link));
    inside = false;
  };
  pool.execute(link);
  pool.wait_idle();
  EXPECT_EQ(ran, scaled(20'000));
}

}  // namespace
}  // namespace creel::test
