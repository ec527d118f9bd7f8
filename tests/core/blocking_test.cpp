// Submitters that wait for room, and those that refuse to: `block`, `fair`, and the try_ calls.

#include <memory>

#include "suites.hpp"

namespace creel::test {
namespace {

/// Threads that each make one call, and are asleep in it before the next one starts.
std::vector<std::jthread> blocked_in(std::size_t count, const std::function<void(std::size_t)>& call) {
  std::vector<std::jthread> threads;
  for (std::size_t i = 0; i < count; ++i) {
    threads.emplace_back(call, i);
    await_quiet();
  }
  return threads;
}

TEST_P(LimitedQueue, C7_EachFreedPlaceLetsOneBlockedSubmitterIn) {
  Executor pool(sized(1, 1, Saturation::block));
  Gate gate;
  saturate(pool, gate);
  const auto submitters = blocked_in(3, [&](std::size_t /*submitter*/) { pool.execute(gate.task()); });
  for (std::size_t freed = 0; freed <= 3; ++freed) {
    gate.await(1 + freed);
    await_quiet();
    EXPECT_EQ(pool.stats().accepted, 1 + capacity() + freed);
    gate.release();
  }
}

TEST(Blocking, ASubmitterAtADeepQueueTakesTheOnlyFreePlace) {
  Executor pool({.core_size = 1, .queue = Queue::bounded(64), .on_saturation = Saturation::block});
  Gate gate;
  saturate(pool, gate);
  const auto submitters = blocked_in(2, [&](std::size_t /*submitter*/) { pool.execute(nothing); });
  for (const char* expected : {"accepted=66 queued=64", "accepted=67 queued=64"}) {
    gate.release();
    EXPECT_TRUE(comes_to(pool, expected));
  }
}

TEST_P(LimitedQueue, C7_RaisingMaxLetsBlockedSubmittersIn) {
  Executor pool(sized(1, 1, Saturation::block));
  Gate gate;
  saturate(pool, gate);
  const auto submitters = blocked_in(3, [&](std::size_t /*submitter*/) { pool.execute(gate.task()); });
  pool.resize(1, 4);
  gate.await(4);
  EXPECT_TRUE(shows(pool, "pool_size=4 completed=0 accepted=" + std::to_string(4 + capacity())));
}

TEST_P(LimitedQueue, C7_EitherShutdownRejectsBlockedSubmitters) {
  for (const bool now : {false, true}) {
    Executor pool(sized(1, 1, Saturation::block));
    Gate gate;
    saturate(pool, gate);
    auto submitters = blocked_in(4, [&](std::size_t submitter) {
      EXPECT_TRUE(submitter % 2 == 0 ? is_rejected(Reason::shut_down, [&] { pool.execute(nothing); })
                                     : !pool.try_execute_for(nothing, std::chrono::hours::max()));
    });
    now ? static_cast<void>(pool.shutdown_now()) : pool.shutdown();
    submitters.clear();
    EXPECT_TRUE(shows(pool, "rejected=4 completed=0"));
  }
}

TEST_P(LimitedQueue, FairSubmittersGetInByOrderOfArrival) {
  Log log;
  Options options = sized(1, 1, Saturation::block);
  options.fair = true;
  Executor pool(options);
  Gate gate;
  saturate(pool, gate);
  auto submitters = blocked_in(5, [&](std::size_t i) { pool.execute(log.task(std::to_string(i))); });
  gate.open();
  while (!pool.try_execute(log.task("late"))) std::this_thread::sleep_for(10us);
  submitters.clear();
  pool.wait_idle();
  EXPECT_EQ(log.text(), "0 1 2 3 4 late");
}

TEST_P(LimitedQueue, AFairSubmitterThatTimesOutGivesUpItsTurn) {
  Options options = sized(1, 1, Saturation::block);
  options.fair = true;
  Executor pool(options);
  Gate gate;
  saturate(pool, gate);
  auto submitters = blocked_in(4, [&](std::size_t i) {
    EXPECT_EQ(pool.try_execute_for(nothing, i % 2 == 0 ? Duration(5ms) : patience), i % 2 == 1);
  });
  EXPECT_TRUE(comes_to(pool, "rejected=2"));
  gate.open();
  submitters.clear();
  pool.wait_idle();
  EXPECT_TRUE(pool.try_execute(nothing));
}

TEST_P(LimitedQueue, AWorkerNeverWaitsBehindAFairSubmitter) {
  Options options = sized(1, 1, Saturation::block);
  options.fair = true;
  Executor pool(options);
  Gate gate;
  pool.execute([&] {
    gate.pass();
    pool.execute(nothing);
    gate.pass();
  });
  gate.await(1);
  for (std::size_t i = 0; i < capacity(); ++i) pool.execute(nothing);
  auto submitters = blocked_in(1, [&](std::size_t /*submitter*/) { pool.execute(nothing); });
  gate.release();
  gate.await(2);
  EXPECT_TRUE(shows(pool, "active=1 queued=" + std::to_string(capacity() + 1)));
  gate.open();
  submitters.clear();
  pool.wait_idle();
}

TEST(Blocking, ManySubmittersAllGetThroughADeepQueue) {
  for (const bool fair : {false, true}) {
    Executor pool(
        {.core_size = 2, .queue = Queue::bounded(32), .on_saturation = Saturation::block, .fair = fair});
    together(4, [&](std::size_t /*submitter*/) {
      for (std::size_t i = 0; i < scaled(3000); ++i) pool.execute(nothing);
    });
    pool.wait_idle();
    EXPECT_EQ(pool.stats().completed, 4 * scaled(3000));
  }
}

TEST_P(LimitedQueue, AFailedTryAppliesNoPolicyAndLeavesTheTaskAlone) {
  for (const Saturation policy : {Saturation::abort, Saturation::caller_runs, Saturation::block}) {
    Executor pool(sized(1, 1, policy));
    Gate gate;
    saturate(pool, gate);
    auto callable = [value = std::make_unique<int>(7)] { return value ? *value : 0; };
    // NOLINTBEGIN(bugprone-use-after-move)
    EXPECT_FALSE(pool.try_execute(std::move(callable)));
    EXPECT_FALSE(pool.try_execute_for(std::move(callable), 100us));
    EXPECT_FALSE(pool.try_submit(std::move(callable)));
    EXPECT_FALSE(pool.try_submit_for(std::move(callable), -1s));
    EXPECT_TRUE(shows(pool, "rejected=4 caller_ran=0 dropped=0"));
    gate.open();
    EXPECT_EQ(pool.try_submit_for(std::move(callable), patience).value_or(Future<int>()).get(), 7);
    // NOLINTEND(bugprone-use-after-move)
  }
}

TEST_P(LimitedQueue, ATimedTryWaitsForRoom) {
  Log log;
  Executor pool(sized(1, 1));
  Gate gate;
  saturate(pool, gate);
  Task task = log.task("ran");
  EXPECT_FALSE(pool.try_execute(task));
  auto submitters = blocked_in(1, [&](std::size_t /*submitter*/) {
    EXPECT_TRUE(pool.try_execute_for(task, std::chrono::hours::max()));
  });
  EXPECT_EQ(pool.stats().accepted, 1 + capacity());
  gate.open();
  submitters.clear();
  pool.wait_idle();
  EXPECT_FALSE(task);
  EXPECT_EQ(log.text(), "ran");
}

TEST_P(EveryQueue, AfterShutdownATryFailsWithoutThrowing) {
  Executor pool(sized(1, 1));
  pool.shutdown();
  Task task = nothing;
  EXPECT_FALSE(pool.try_execute(task));
  EXPECT_FALSE(pool.try_execute_for(task, 1h));
  EXPECT_FALSE(pool.try_submit(task));
  EXPECT_FALSE(pool.try_submit_for(task, 1h));
  EXPECT_TRUE(task);
  EXPECT_TRUE(shows(pool, "accepted=0 rejected=4"));
}

TEST(Blocking, ATimeoutThatIsNotAboveZeroHasPassed) {
  Executor pool({.core_size = 1, .queue = Queue::handoff()});
  Gate gate;
  const Future<void> held = pool.submit(gate.task());
  for (const Duration timeout : std::vector<Duration>{std::chrono::hours::min(), -1ns, 0s, 1ns}) {
    EXPECT_FALSE(held.wait_for(timeout));
    EXPECT_FALSE(pool.wait_idle_for(timeout));
    EXPECT_FALSE(pool.await_termination(timeout));
    EXPECT_FALSE(pool.try_execute_for(nothing, timeout));
    EXPECT_TRUE(this_task::sleep_for(timeout));
  }
}

TEST(Blocking, AHugeTimeoutNeverPasses) {
  using std::chrono::hours, std::chrono::nanoseconds;
  for (const Duration timeout : std::vector<Duration>{hours::max(), nanoseconds::max(), Duration::max()}) {
    Executor pool({.core_size = 1, .keep_alive = timeout, .core_timeout = true});
    Gate gate;
    const Future<void> held = pool.submit(gate.task());
    const auto waiters = blocked_in(3, [&](std::size_t i) {
      EXPECT_TRUE(i == 0   ? held.wait_for(timeout)
                  : i == 1 ? pool.wait_idle_for(timeout)
                           : pool.await_termination(timeout));
    });
    gate.open();
    await_quiet();
    EXPECT_TRUE(shows(pool, "pool_size=1 completed=1"));
    pool.shutdown();
    EXPECT_TRUE(pool.await_termination(patience));
    await_quiet();
  }
}

}  // namespace
}  // namespace creel::test
