// When a submit starts a worker, queues its task or finds the pool saturated: promises 3 and 4.

#include <algorithm>
#include <array>

#include "suites.hpp"

namespace creel::test {
namespace {

TEST(Admission, A1_AHandoffGrowsToMaxThenRejects) {
  Executor pool({.core_size = 3, .max_size = 7, .queue = Queue::handoff()});
  Gate gate;
  for (std::size_t workers = 1; workers <= 7; ++workers) {
    pool.execute(gate.task());
    EXPECT_TRUE(shows(pool, "queued=0 pool_size=" + std::to_string(workers)));
  }
  for (int i = 8; i <= 20; ++i) EXPECT_TRUE(is_rejected(Reason::saturated, [&] { pool.execute(nothing); }));
  EXPECT_TRUE(shows(pool, "pool_size=7 largest_pool_size=7 active=7 queued=0 accepted=7 rejected=13"));
}

TEST_P(RoomyQueue, A2_AQueueWithRoomKeepsThePoolAtCore) {
  Executor pool(sized(3, 7));
  Gate gate;
  for (std::size_t i = 1; i <= 20; ++i) {
    pool.execute(gate.task());
    EXPECT_EQ(pool.stats().pool_size, std::min<std::size_t>(i, 3));
  }
  EXPECT_TRUE(shows(pool, "active=3 queued=17 accepted=20"));
}

TEST_P(LimitedQueue, A3_FillsCoreThenTheQueueThenMaxThenRejects) {
  Options options = sized(3, 7);
  options.name = "orders";
  Executor pool(options);
  Gate gate;
  hold(pool, gate, 3);
  for (std::size_t queued = 1; queued <= capacity(); ++queued) {
    pool.execute(gate.task());
    EXPECT_TRUE(shows(pool, "pool_size=3 queued=" + std::to_string(queued)));
  }
  for (std::size_t workers = 4; workers <= 7; ++workers) {
    hold(pool, gate);
    EXPECT_EQ(pool.stats().pool_size, workers);
  }
  try {
    pool.execute(nothing);
    ADD_FAILURE() << "a task beyond the capacity was accepted";
  } catch (const RejectedError& error) {
    EXPECT_EQ(error.stats(),
              (Stats{State::running, 3, 7, 7, 7, 7, capacity(), 7 + capacity(), 0, 0, 0, 0, 1}));
    for (const std::string& part : {testing::PrintToString(error.stats()), {"orders"}, {"saturated"}}) {
      EXPECT_THAT(error.what(), HasSubstr(part));
    }
  }
}

TEST(Admission, A4_ABlockedHandoffWaitsForAFreeWorker) {
  std::atomic<int> submitted = 0;
  std::atomic<int> on_workers = 0;
  Executor pool({.core_size = 10, .queue = Queue::handoff(), .on_saturation = Saturation::block});
  Gate gate;
  std::jthread submitter([&] {
    for (; submitted < 100; ++submitted) {
      pool.execute([&] {
        gate.pass();
        if (this_task::worker_index()) ++on_workers;
      });
    }
  });
  gate.await(10);
  await_quiet();
  EXPECT_EQ(submitted, 10);
  gate.release();
  gate.await(11);
  await_quiet();
  EXPECT_EQ(submitted, 11);
  gate.open();
  submitter.join();
  pool.wait_idle();
  EXPECT_EQ(on_workers, 100);
}

// Each task takes 20 units of time and the submitter pauses for 1, so four tasks end while it runs the tenth.
TEST(Admission, A5_CallerRunsSlowsTheSubmitterDown) {
  constexpr std::array<std::size_t, 15> accepted{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 10, 11, 12, 13};
  constexpr std::array<std::size_t, 15> completed{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4, 4, 4, 4, 4};
  constexpr std::array<std::size_t, 15> active{0, 1, 2, 2, 2, 2, 2, 2, 3, 4, 4, 4, 4, 4, 4};
  constexpr std::array<std::size_t, 15> queued{0, 0, 0, 1, 2, 3, 4, 5, 5, 5, 1, 2, 3, 4, 5};
  for (const Queue queue : {Queue::bounded(5), Queue::priority(3, 5)}) {
    Log on_submitter;
    Executor pool({.core_size = 2, .max_size = 4, .queue = queue, .on_saturation = Saturation::caller_runs});
    Gate gate;
    for (std::size_t i = 0; i < 15; ++i) {
      gate.await(completed[i] + active[i]);
      await_quiet();
      const Stats s = pool.stats();
      EXPECT_EQ((std::array{s.accepted, s.completed, s.active, s.queued}),
                (std::array{accepted[i], completed[i], active[i], queued[i]}))
          << "before submit " << i + 1;
      pool.execute([&, i, held = gate.task()] {
        if (this_task::worker_index()) return held();
        on_submitter.add(std::to_string(i + 1));
        gate.release(4);
      });
    }
    gate.open();
    pool.wait_idle();
    EXPECT_EQ(on_submitter.text(), "10 15");
    EXPECT_TRUE(shows(pool, "accepted=13 completed=13 caller_ran=2 rejected=0"));
  }
}

TEST_P(EveryQueue, A6_BelowCoreEachTaskStartsAWorker) {
  Executor pool(sized(4, 4));
  EXPECT_TRUE(shows(pool, "pool_size=0"));
  for (std::size_t i = 0; i < 4; ++i) EXPECT_EQ(pool.submit(this_task::worker_index).get(), i);
  EXPECT_TRUE(shows(pool, "pool_size=4 completed=4"));
}

TEST(Admission, B1_IdleWorkersAreRoomForABurst) {
  for (const Queue queue : limited_queues(1)) {
    Executor pool({.core_size = 4, .queue = queue, .prestart = true});
    for (std::size_t burst = 0; burst < scaled(200); ++burst) {
      pool.wait_idle();
      const Gate gate;
      std::size_t admitted = 0;
      for (int i = 0; i < 10; ++i) admitted += pool.try_execute(gate.task()) ? 1 : 0;
      ASSERT_EQ(admitted, 4 + queue.capacity()) << "burst " << burst;
    }
  }
}

TEST(Admission, B2_AWorkerIsFreeOnceItsFutureIsReady) {
  Executor pool({.core_size = 1, .queue = Queue::handoff()});
  for (std::size_t i = 0; i < scaled(20'000); ++i) ASSERT_EQ(pool.submit([i] { return i; }).get(), i);
}

TEST_P(LimitedQueue, SubmittersThatStayWithinTheLimitAreNeverRejected) {
  Executor pool(sized(1, 2));
  together(2 + capacity(), [&](std::size_t /*submitter*/) {
    for (std::size_t i = 0; i < scaled(1000); ++i) ASSERT_NO_THROW(pool.submit(nothing).get());
  });
}

TEST_P(LimitedQueue, RacingSubmittersFillThePoolExactly) {
  for (std::size_t round = 0; round < scaled(30); ++round) {
    Executor pool(sized(1, 3));
    Gate gate;
    together(4, [&](std::size_t /*submitter*/) {
      while (pool.try_execute(gate.task())) {
      }
    });
    ASSERT_TRUE(shows(pool, "pool_size=3 rejected=4 accepted=" + std::to_string(3 + capacity())));
  }
}

TEST_P(EveryQueue, ATaskWhoseFutureIsReadyIsDestroyedAndCounted) {
  Executor pool(sized(2, 2));
  for (std::size_t i = 1; i <= scaled(1000); ++i) {
    bool destroyed = false;
    Future<void> future = pool.submit([capture = on_destruction([&] { destroyed = true; })] {});
    future.wait();
    ASSERT_TRUE(destroyed);
    ASSERT_EQ(pool.stats().completed, i);
  }
}

TEST_P(EveryQueue, AfterWaitIdleEveryFutureIsReady) {
  Executor pool(sized(2, 2));
  for (std::size_t i = 0; i < scaled(1000); ++i) {
    const std::array futures{pool.submit(nothing), pool.submit(nothing)};
    pool.wait_idle();
    ASSERT_TRUE(futures[0].ready() && futures[1].ready());
  }
}

TEST_P(EveryQueue, TasksThatMeetAtABarrierEachGetAWorker) {
  for (const Idle idle : {Idle::adaptive, Idle::park, Idle::spin}) {
    Options options = sized(4, 4);
    options.idle = idle;
    Executor pool(options);
    for (std::size_t round = 0; round < (idle == Idle::spin ? 10 : scaled(300)); ++round) {
      Gate barrier;
      for (int i = 0; i < 4; ++i) pool.execute(barrier.task());
      barrier.await(4);
      barrier.open();
      pool.wait_idle();
    }
    EXPECT_TRUE(shows(pool, "pool_size=4 active=0 queued=0"));
  }
}

TEST_P(EveryQueue, C10_ThreadsFirstGivesRacingSubmittersAWorkerEach) {
  Options options = sized(1, 6);
  options.growth = Growth::threads_first;
  for (std::size_t round = 0; round < scaled(30); ++round) {
    Executor pool(options);
    // The later waves find some workers idle.
    for (const std::size_t submitters : {2U, 5U, 6U}) {
      Gate barrier;
      together(submitters, [&](std::size_t /*submitter*/) { pool.execute(barrier.task()); });
      barrier.await(submitters);
      barrier.open();
      pool.wait_idle();
      ASSERT_EQ(pool.stats().pool_size, submitters);
    }
  }
}

TEST_P(RoomyQueue, ThreadsFirstQueuesOnlyAtMax) {
  Options options = sized(1, 3);
  options.growth = Growth::threads_first;
  Executor pool(options);
  for (int i = 0; i < 3; ++i) pool.submit(nothing).get();
  EXPECT_TRUE(shows(pool, "pool_size=1"));
  Gate gate;
  hold(pool, gate, 3);
  pool.execute(nothing);
  EXPECT_TRUE(shows(pool, "pool_size=3 active=3 queued=1"));
}

TEST(Admission, C19_ALoneMaxSizeIsReached) {
  const std::size_t workers = usable_cpus() + 5;
  Executor pool({.max_size = workers});
  Gate gate;
  for (std::size_t i = 0; i < workers; ++i) pool.execute(gate.task());
  gate.await(workers);
  EXPECT_EQ(pool.stats().active, workers);
}

TEST(Admission, AnUnlimitedMaxSizeNeverSaturates) {
  Executor pool({.core_size = 0, .max_size = unlimited, .queue = Queue::handoff()});
  Gate gate;
  hold(pool, gate, 70);
  EXPECT_TRUE(shows(pool, "max_size=unlimited pool_size=70"));
}

TEST(Admission, ATaskThatStartsAWorkerOvertakesTheQueue) {
  Log log;
  Executor pool({.core_size = 1, .max_size = 2, .queue = Queue::bounded(1)});
  Gate gate;
  hold(pool, gate);
  Future<void> queued = pool.submit(log.task("queued"));
  pool.execute(log.task("starter"));
  queued.get();
  EXPECT_EQ(log.text(), "starter queued");
}

}  // namespace
}  // namespace creel::test
