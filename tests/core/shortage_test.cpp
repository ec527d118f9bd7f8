// Threads that cannot start, and memory that runs out.

#include <array>
#include <new>
#include <system_error>

#include "suites.hpp"
#include "system.hpp"

namespace creel::test {
namespace {

TEST_P(EveryQueue, C3_WithNoWorkerAFailedStartRejectsUnderEveryPolicy) {
  for (const Saturation policy :
       {Saturation::abort, Saturation::caller_runs, Saturation::discard, Saturation::block}) {
    Log log;
    Executor pool(sized(2, 2, policy));
    {
      const Shortage shortage(Resource::threads);
      EXPECT_TRUE(is_rejected(Reason::no_thread, [&] { pool.submit(log.task("never")); }));
      Task task = log.task("never");
      EXPECT_FALSE(pool.try_execute(task));
      EXPECT_TRUE(task);
    }
    EXPECT_TRUE(shows(pool, "pool_size=0 largest_pool_size=0 accepted=0 rejected=2"));
    pool.execute(log.task("ran"));
    pool.shutdown();
    EXPECT_TRUE(pool.await_termination(patience));
    EXPECT_EQ(log.text(), "ran");
  }
}

TEST_P(LimitedQueue, C3_WithALiveWorkerItsRoomDecides) {
  Executor pool(sized(3, 3));
  Gate gate;
  pool.submit(nothing).get();
  {
    const Shortage shortage(Resource::threads);
    hold(pool, gate);
    for (std::size_t i = 0; i < capacity(); ++i) pool.execute(gate.task());
    EXPECT_TRUE(is_rejected(Reason::no_thread, [&] { pool.execute(nothing); }));
    EXPECT_TRUE(shows(pool, "pool_size=1 active=1 rejected=1 queued=" + std::to_string(capacity())));
  }
  hold(pool, gate);
  EXPECT_TRUE(shows(pool, "pool_size=2"));
}

TEST_P(RoomyQueue, AResizeThatCannotStartWorkersReportsItAndLosesNothing) {
  Log errors;
  Executor pool({.core_size = 1, .queue = GetParam(), .on_exception = errors.handler()});
  Gate gate;
  for (int i = 0; i < 4; ++i) pool.execute(gate.task());
  const Shortage shortage(Resource::threads, 1);
  pool.resize(4, 4);
  EXPECT_THAT(errors.text(), HasSubstr("pthread_create"));
  gate.open();
  pool.wait_idle();
  EXPECT_TRUE(shows(pool, "core_size=4 pool_size=2 completed=4"));
}

TEST_P(EveryQueue, AFailedPrestartThrowsAndStopsTheWorkersThatStarted) {
  std::atomic<int> stopped = 0;
  const Options options{
      .core_size = 4, .queue = GetParam(), .prestart = true, .on_thread_stop = [&](std::size_t) {
        ++stopped;
      }};
  const Shortage shortage(Resource::threads, 2);
  EXPECT_THROW(Executor{options}, std::system_error);
  EXPECT_EQ(stopped, 2);
}

/// Makes each kind of submit call once, and records the fate of those that fail.
void submit_in_every_way(Executor& pool, Fates& fates) {
  for (std::size_t i = 0; i < 8; ++i) {
    auto large = [item = fates.item(i), padding = std::array<char, 100>()] {
      static_cast<void>(padding);
      item();
    };
    bool accepted = true;
    try {
      if (i % 4 == 0) pool.execute(std::move(large));
      // NOLINTBEGIN(bugprone-use-after-move)
      if (i % 4 == 1) pool.submit(std::move(large));
      if (i % 4 == 2) accepted = pool.try_execute(std::move(large));
      if (i % 4 == 3) accepted = pool.try_submit(std::move(large)).has_value();
      // NOLINTEND(bugprone-use-after-move)
    } catch (const std::bad_alloc&) {
      accepted = false;
    } catch (const RejectedError&) {
      accepted = false;
    }
    if (!accepted) fates.record(i);
  }
}

// Fails the first allocation, then the second, and so on: that one alone, or all from there on.
TEST_P(EveryQueue, C13_WhicheverAllocationFailsEachTaskHasOneFate) {
  for (const std::size_t refused : {std::size_t{1}, SIZE_MAX}) {
    std::size_t granted = 0;
    for (bool struck = true; struck; ++granted) {
      Fates fates(8);
      Executor pool(sized(3, 3));
      // A new thread has yet to allocate its own state.
      std::jthread([&] {
        const Shortage shortage(Resource::heap, granted, refused);
        submit_in_every_way(pool, fates);
        struck = shortage.struck();
      }).join();
      ASSERT_TRUE(pool.wait_idle_for(patience)) << granted << " granted: " << pool.stats();
      ASSERT_TRUE(fates.one_each()) << granted << " granted";
      EXPECT_EQ(pool.stats().accepted, pool.stats().completed);
      pool.submit(nothing).get();
    }
    EXPECT_GT(granted, 5U);
  }
}

TEST_P(EveryQueue, WhicheverAllocationFailsTheConstructorThrowsAndLeaksNothing) {
  const Options options{.core_size = 2, .queue = GetParam(), .prestart = true};
  {
    const Executor first(options);
  }
  for (const Resource resource : {Resource::heap, Resource::mappings}) {
    bool struck = true;
    for (std::size_t granted = 0; struck; ++granted) {
      const std::ptrdiff_t before = live_blocks();
      try {
        const Shortage shortage(resource, granted, 1);
        Executor pool(options);
        struck = shortage.struck();
      } catch (const std::bad_alloc&) {
        struck = true;
      }
      ASSERT_EQ(live_blocks(), before) << granted << " granted";
    }
  }
}

TEST_P(RoomyQueue, C13_AQueueThatCannotGrowFailsOnlyThoseSubmits) {
  std::size_t ran = 0;
  std::size_t accepted = 0;
  Executor pool(sized(1, 1));
  Gate gate;
  hold(pool, gate);
  const auto submit = [&] {
    pool.execute([&ran, turn = accepted] { ran += ran == turn ? 1 : 0; });
    ++accepted;
  };
  submit();
  int failures = 0;
  for (const Shortage shortage(GetParam() == Queue::sharded() ? Resource::heap : Resource::mappings);
       failures < 3 && accepted < 1'000'000;) {
    try {
      submit();
    } catch (const std::bad_alloc&) {
      ++failures;
    }
  }
  EXPECT_EQ(failures, 3);
  submit();
  EXPECT_EQ(pool.stats().queued, accepted);
  gate.open();
  pool.wait_idle();
  EXPECT_EQ(ran, accepted);
}

TEST_P(RoomyQueue, AShutdownNowWithoutMemoryLosesNoTask) {
  bool struck = true;
  for (std::size_t granted = 0; struck; ++granted) {
    Fates fates(3);
    Executor pool(sized(1, 1));
    Gate gate;
    hold(pool, gate);
    for (std::size_t i = 0; i < 3; ++i) pool.execute(fates.item(i));
    try {
      const Shortage shortage(Resource::heap, granted);
      for (Task& task : pool.shutdown_now()) task();
      struck = shortage.struck();
    } catch (const std::bad_alloc&) {
      struck = true;
    }
    gate.open();
    EXPECT_TRUE(pool.await_termination(patience));
    EXPECT_TRUE(fates.one_each());
  }
}

}  // namespace
}  // namespace creel::test
