// Workers that retire, idle workers and `resize`: promise 7.

#include <ctime>

#include "suites.hpp"

namespace creel::test {
namespace {

TEST(Sizes, A7_IdleWorkersRetireDownToCoreOrWithCoreTimeoutToNone) {
  for (const Queue queue : limited_queues(1)) {
    for (const bool core_timeout : {false, true}) {
      Executor pool(
          {.core_size = 2, .max_size = 4, .queue = queue, .keep_alive = 1ms, .core_timeout = core_timeout});
      Gate gate;
      while (pool.try_execute(gate.task())) {
      }
      EXPECT_TRUE(shows(pool, "pool_size=4"));
      gate.open();
      const std::string settled = core_timeout ? "pool_size=0" : "pool_size=2";
      EXPECT_TRUE(comes_to(pool, settled));
      std::this_thread::sleep_for(5ms);  // Time to shrink too far.
      EXPECT_TRUE(shows(pool, settled + " largest_pool_size=4"));
      EXPECT_EQ(pool.submit([] { return 7; }).get(), 7);
    }
  }
}

TEST_P(EveryQueue, C1_ATaskThatMeetsARetiringWorkerRunsUnaided) {
  Options options = sized(0, 1);
  options.keep_alive = 50us;
  Executor pool(options);
  for (std::size_t i = 0; i < scaled(1000); ++i) {
    ASSERT_TRUE(pool.submit(nothing).wait_for(patience)) << "task " << i << ": " << pool.stats();
    // Sweeps over the worker's spin, its keep-alive and the timer's slack. On one CPU only a sleep lets it
    // go.
    const auto pause = i % 200 * 1us;
    const auto until = std::chrono::steady_clock::now() + pause;
    if (i % 3 == 0) std::this_thread::sleep_for(pause);
    while (std::chrono::steady_clock::now() < until) {
    }
  }
}

TEST_P(EveryQueue, WorkersWithoutAKeepAliveLoseNoTask) {
  Options options = sized(0, 3, Saturation::block);
  options.growth = Growth::threads_first;
  options.keep_alive = 0s;
  Executor pool(options);
  together(3, [&](std::size_t /*submitter*/) {
    for (std::size_t i = 0; i < scaled(300); ++i) ASSERT_TRUE(pool.submit(nothing).wait_for(patience));
  });
  EXPECT_TRUE(comes_to(pool, "pool_size=0"));
  EXPECT_LE(pool.stats().largest_pool_size, 3U);
}

TEST_P(EveryQueue, C8_ATrickleLetsTheSurplusRetire) {
  for (const Idle idle : {Idle::adaptive, Idle::park, Idle::spin}) {
    Options options = sized(3, 8);
    options.growth = Growth::threads_first;
    options.keep_alive = 20ms;
    options.idle = idle;
    Executor pool(options);
    Gate spike;
    hold(pool, spike, 8);
    spike.open();
    pool.wait_idle();
    EXPECT_TRUE(eventually([&] {
      pool.submit(nothing).get();
      return pool.stats().pool_size == 3;
    })) << pool.stats();
  }
}

TEST(Sizes, C8_AWorkerThatFellAsleepWhileThePoolGrewRetiresToo) {
  Gate first;
  Executor pool(
      {.core_size = 1, .max_size = 2, .keep_alive = 200ms, .on_thread_start = [&](std::size_t index) {
         if (index == 0) return;
         first.open();
         await_quiet();
       }});
  hold(pool, first);
  pool.submit(nothing).get();
  await_quiet();
  // Only the second worker serves this trickle.
  EXPECT_TRUE(eventually([&] {
    pool.submit(nothing).get();
    return pool.stats().pool_size == 1;
  }));
}

TEST_P(EveryQueue, TheMostRecentlyIdleWorkerIsUsedFirst) {
  Executor pool(sized(4, 4));
  Gate gate;
  hold(pool, gate, 4);
  for (int i = 0; i < 4; ++i) {
    gate.release();
    await_quiet();
  }
  for (int i = 0; i < 5; ++i) {
    EXPECT_EQ(pool.submit(this_task::worker_index).get(), 3U);
    await_quiet();
  }
}

TEST_P(EveryQueue, AnIdlePoolUsesNoCpu) {
  Executor pool(sized(1, 1, Saturation::block));
  for (int i = 0; i < 100; ++i) pool.execute(nothing);
  pool.wait_idle();
  clockid_t clock{};
  ASSERT_EQ(pthread_getcpuclockid(pool.submit(pthread_self).get(), &clock), 0);
  const auto used = [clock] {
    timespec time{};
    EXPECT_EQ(clock_gettime(clock, &time), 0);
    return std::pair(time.tv_sec, time.tv_nsec);
  };
  EXPECT_TRUE(eventually([&] {
    await_quiet();
    const auto before = used();
    std::this_thread::sleep_for(20ms);
    return used() == before;
  }));
}

TEST_P(EveryQueue, UnderIdleSpinOneWorkerStaysAwake) {
  Executor pool({.core_size = 3, .queue = GetParam(), .prestart = true, .idle = Idle::spin});
  pool.submit(nothing).get();
  int in_a_row = 0;
  EXPECT_TRUE(eventually([&] { return (in_a_row = runnable_threads() == 1 ? in_a_row + 1 : 0) == 10; }));
}

TEST_P(EveryQueue, PrestartStartsTheCoreWorkersOnly) {
  Options options = sized(3, 5);
  options.prestart = true;
  const Executor pool(options);
  EXPECT_TRUE(shows(pool, "pool_size=3 active=0 accepted=0"));
}

TEST_P(RoomyQueue, C9_NewWorkersTakeTheBacklogAndTheExcessRetiresBetweenTasks) {
  Executor pool(sized(2, 4));
  Gate gate;
  for (int i = 0; i < 20; ++i) pool.execute(gate.task());
  pool.resize(8, 16);
  gate.await(8);
  EXPECT_TRUE(shows(pool, "core_size=8 max_size=16 pool_size=8 active=8 queued=12"));
  pool.resize(1, 1);
  EXPECT_TRUE(shows(pool, "pool_size=8"));
  gate.release(8);
  gate.await(9);
  await_quiet();
  EXPECT_TRUE(shows(pool, "pool_size=1 active=1 queued=11 completed=8"));
}

TEST(Sizes, C9_AnInvalidPairChangesNothing) {
  Executor pool({.core_size = 1, .max_size = 1});
  pool.resize(2, 4);
  EXPECT_THAT(message_of<std::invalid_argument>([&] { pool.resize(5, 3); }), HasSubstr("max_size is 3"));
  EXPECT_THAT(message_of<std::invalid_argument>([&] { pool.resize(0, 0); }), HasSubstr("max_size is 0"));
  EXPECT_TRUE(shows(pool, "core_size=2 max_size=4 pool_size=0"));
  EXPECT_EQ(pool.options().core_size, 2U);
  EXPECT_EQ(pool.options().max_size, 4U);
}

TEST_P(EveryQueue, C9_ResizingUnderLoadLosesNothing) {
  constexpr std::size_t each = scaled(3000);
  Fates fates(2 * each);
  Executor pool(sized(2, 4, Saturation::block));
  together(2, [&](std::size_t submitter) {
    for (std::size_t i = submitter * each; i < (submitter + 1) * each; ++i) {
      pool.execute(fates.item(i));
      if (i % 150 == 0) pool.resize(2, 4);
      if (i % 150 == 50) pool.resize(8, 16);
      if (i % 150 == 100) pool.resize(1, 1);
    }
  });
  pool.wait_idle();
  EXPECT_TRUE(fates.one_each());
  EXPECT_TRUE(comes_to(pool, "max_size=1 pool_size=1"));
}

TEST_P(RoomyQueue, WithThreadsFirstResizeStartsWorkersUpToMaxButOnlyForTheBacklog) {
  Options options = sized(1, 1);
  options.growth = Growth::threads_first;
  Executor pool(options);
  Gate gate;
  for (int i = 0; i < 5; ++i) pool.execute(gate.task());
  pool.resize(1, 3);
  gate.await(3);
  EXPECT_TRUE(shows(pool, "pool_size=3 queued=2"));
  pool.resize(1, 9);
  gate.await(5);
  EXPECT_TRUE(shows(pool, "pool_size=5 queued=0"));
}

TEST_P(EveryQueue, LoweringCoreLetsSleepingWorkersRetire) {
  Executor pool({.core_size = 4, .queue = GetParam(), .keep_alive = 1ms, .prestart = true});
  await_quiet();
  pool.resize(1, 4);
  EXPECT_TRUE(comes_to(pool, "pool_size=1"));
}

}  // namespace
}  // namespace creel::test
