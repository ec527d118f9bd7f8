// The two shutdowns and the destructor: promise 8.

#include <algorithm>
#include <memory>
#include <optional>

#include "suites.hpp"

namespace creel::test {
namespace {

TEST_P(RoomyQueue, A8_ShutdownRunsWhatWasAccepted) {
  Log states;
  std::optional<Executor> pool;
  const auto note_state = [&] { states.add(testing::PrintToString(pool->state())); };
  pool.emplace(Options{.core_size = 2, .queue = GetParam(), .on_terminated = note_state});
  Gate gate;
  for (int i = 0; i < 5; ++i) pool->execute(gate.task());
  note_state();
  pool->shutdown();
  pool->shutdown();
  note_state();
  EXPECT_TRUE(is_rejected(Reason::shut_down, [&] { pool->execute(nothing); }));
  EXPECT_FALSE(pool->await_termination(1ms));
  gate.open();
  EXPECT_TRUE(pool->await_termination(patience));
  EXPECT_THAT(pool->shutdown_now(), testing::IsEmpty());
  note_state();
  EXPECT_TRUE(shows(*pool, "pool_size=0 accepted=5 completed=5 rejected=1"));
  pool.reset();
  EXPECT_EQ(states.text(), "running shutdown tidying terminated");
}

TEST_P(RoomyQueue, A9_ShutdownNowHandsBackTheQueueAndEndsSleeps) {
  Log log;
  Executor pool({.core_size = 2, .queue = GetParam(), .on_terminated = [&] {
                   log.add(testing::PrintToString(pool.state()));
                 }});
  Gate gate;
  const auto sleeper = [held = gate.task()] {
    EXPECT_FALSE(this_task::sleep_for(1h));
    held();
  };
  pool.execute(sleeper);
  pool.submit(sleeper);
  await_quiet();
  pool.execute(log.task("a"));
  Future<void> future = pool.submit(log.task("b"));
  pool.execute(log.task("c"));
  std::vector<Task> unrun = pool.shutdown_now();
  gate.await(2);
  EXPECT_TRUE(shows(pool, "state=stop active=2 queued=0 dropped=3"));
  gate.open();
  EXPECT_TRUE(pool.await_termination(patience));
  EXPECT_FALSE(future.ready());
  for (Task& task : unrun) task();
  EXPECT_TRUE(future.ready());
  EXPECT_EQ(log.text(), "tidying a b c");
  EXPECT_TRUE(shows(pool, "state=terminated accepted=5 completed=2 dropped=3"));
}

TEST_P(RoomyQueue, ShutdownNowFollowsShutdownAndHandsBackALongQueueInOrder) {
  std::size_t next = 0;
  Executor pool(sized(1, 1));
  Gate gate;
  hold(pool, gate);
  for (std::size_t i = 0; i < 3000; ++i) pool.execute([&next, i] { next += next == i ? 1 : 0; });
  pool.shutdown();
  for (Task& task : pool.shutdown_now()) task();
  EXPECT_EQ(next, 3000U);
}

TEST_P(RoomyQueue, DroppingAHandedBackTaskCancelsItsFuture) {
  Executor pool(sized(1, 1));
  Gate gate;
  hold(pool, gate);
  Future<void> future = pool.submit(nothing);
  pool.shutdown_now();
  EXPECT_TRUE(future.ready());
  EXPECT_THROW(future.get(), CancelledError);
}

TEST(Shutdown, AHandedOffTaskIsStoppedAndNotHandedBack) {
  for (std::size_t round = 0; round < scaled(200); ++round) {
    Executor pool({.core_size = 1, .queue = Queue::handoff(), .prestart = round % 2 == 0});
    Future<bool> slept = pool.submit([] { return this_task::sleep_for(1h); });
    ASSERT_THAT(pool.shutdown_now(), testing::IsEmpty());
    ASSERT_FALSE(slept.get());
  }
}

TEST_P(EveryQueue, OnlyShutdownNowRequestsStop) {
  std::stop_token token;
  Executor pool(sized(1, 1));
  Gate gate;
  pool.execute([&token, held = gate.task()](std::stop_token own) {
    token = std::move(own);
    held();
  });
  gate.await(1);
  pool.shutdown();
  EXPECT_FALSE(token.stop_requested());
  pool.shutdown_now();
  EXPECT_TRUE(token.stop_requested());
}

TEST_P(EveryQueue, APoolWithoutWorkersTerminatesInTheShutdownCall) {
  Log log;
  Executor pool({.queue = GetParam(), .on_terminated = log.task("terminated")});
  pool.shutdown();
  EXPECT_TRUE(pool.await_termination(0s));
  EXPECT_EQ(log.text(), "terminated");
}

TEST_P(EveryQueue, C2_EveryTaskThatRacesAShutdownHasOneFate) {
  constexpr std::size_t each = 100;
  for (std::size_t round = 0; round < scaled(60); ++round) {
    Fates fates(3 * each);
    std::atomic<std::size_t> submitted = 0;
    std::atomic<std::size_t> refused = 0;
    std::vector<Task> unrun;
    Executor pool(sized(round % 3, 2, round % 2 == 0 ? Saturation::block : Saturation::abort));
    // The submitters shut down themselves, so that on any machine some submits come later.
    together(3, [&](std::size_t submitter) {
      for (std::size_t i = submitter * each; i < (submitter + 1) * each; ++i) {
        const std::size_t turn = submitted++;
        if (turn == 4 * round && round % 4 != 0) pool.shutdown();
        if (turn == 4 * round + round % 7) unrun = pool.shutdown_now();
        try {
          i % 2 == 0 ? pool.execute(fates.item(i)) : static_cast<void>(pool.submit(fates.item(i)));
        } catch (const RejectedError&) {
          fates.record(i);
          ++refused;
        }
      }
    });
    ASSERT_TRUE(pool.await_termination(patience)) << pool.stats();
    const Stats s = pool.stats();
    EXPECT_EQ(s.rejected, refused);
    EXPECT_EQ(s.dropped, unrun.size());
    EXPECT_EQ(s.completed + s.dropped + s.rejected, 3 * each) << s;
    for (Task& task : unrun) task();
    ASSERT_TRUE(fates.one_each()) << "round " << round;
  }
}

/// Submits two children, down to a depth, and counts the leaves.
struct Tree {
  Executor& pool;
  std::atomic<int>& leaves;
  int depth;

  void operator()() const {
    if (depth == 0) ++leaves;
    for (int i = 0; i < 2 && depth > 0; ++i) pool.execute(Tree{pool, leaves, depth - 1});
  }
};

TEST_P(EveryQueue, C5_WaitIdleReturnsToAllAfterTheLastChild) {
  Executor pool(sized(3, 3, Saturation::block));
  for (std::size_t round = 0; round < scaled(20); ++round) {
    std::atomic<int> leaves = 0;
    Gate gate;
    pool.execute([&, held = gate.task()] {
      held();
      Tree{pool, leaves, 8}();
    });
    together(4, [&](std::size_t waiter) {
      if (waiter == 0) gate.open();
      pool.wait_idle();
      EXPECT_EQ(leaves, 256);
    });
  }
}

TEST_P(EveryQueue, C17_TheDestructorLetsTasksSubmitChildren) {
  std::atomic<int> leaves = 0;
  {
    Executor pool(sized(2, 2, Saturation::block));
    pool.execute([&] {
      await_quiet();  // The test's thread is asleep in the destructor.
      Tree{pool, leaves, 10}();
    });
  }
  EXPECT_EQ(leaves, 1024);
}

TEST_P(EveryQueue, C6_ATaskMayDropTheLastOwnerOfItsPool) {
  for (const bool in_body : {true, false}) {
    const std::size_t queued = capacity() > 0 ? 3 : 0;
    Fates fates(queued);
    Gate terminated;
    terminated.open();
    Gate gate;
    auto pool = std::make_shared<Executor>(
        Options{.core_size = 1, .queue = GetParam(), .on_terminated = terminated.task()});
    Future<void> owner = pool->submit([pool, in_body, held = gate.task()]() mutable {
      held();
      if (in_body) pool.reset();
    });
    for (std::size_t i = 0; i < queued; ++i) pool->execute(fates.item(i));
    pool.reset();
    gate.open();
    owner.get();
    terminated.await(1);
    EXPECT_TRUE(fates.one_each());
    await_quiet();
  }
}

// The task may destroy the pool while the submit that brought it has yet to return.
TEST_P(EveryQueue, C6_ATaskMayDestroyItsPoolAtOnce) {
  Gate terminated;
  terminated.open();
  for (std::size_t round = 1; round <= scaled(200); ++round) {
    auto pool = std::make_unique<Executor>(Options{
        .core_size = 1, .queue = GetParam(), .prestart = round % 2 == 0, .on_terminated = terminated.task()});
    Executor& borrowed = *pool;
    borrowed.execute([pool = std::move(pool)] {});
    terminated.await(round);
  }
  await_quiet();
}

TEST_P(EveryQueue, C15_AFutureOutlivesItsPool) {
  Future<std::string> value;
  Future<void> error;
  {
    Executor pool(sized(2, 2));
    value = pool.submit([] { return std::string(100, 'x'); });
    error = pool.submit(boom);
  }
  EXPECT_FALSE(value.cancel());
  EXPECT_EQ(value.get(), std::string(100, 'x'));
  EXPECT_EQ(message_of<std::runtime_error>([&] { error.get(); }), "boom");
}

// Running its children inline makes the one worker sweep the queue, past the plain tasks.
TEST_P(RoomyQueue, ShutdownNowHandsBackAllInOrderWhileAWorkerSweeps) {
  constexpr int backlog = 600;
  std::vector<int> order;
  Executor pool(sized(1, 1));
  Gate end;
  pool.execute([&, wait = end.task()] {
    for (int i = 0; i < backlog; ++i) pool.execute([&order, i] { order.push_back(i); });
    try {
      for (;;) pool.submit(nothing).wait();
    } catch (const RejectedError&) {
      wait();
    }
  });
  ASSERT_TRUE(eventually([&] { return pool.stats().completed > 0; }));
  for (Task& task : pool.shutdown_now()) task();
  end.open();
  ASSERT_TRUE(pool.await_termination(patience));
  EXPECT_EQ(order.size(), backlog);
  EXPECT_TRUE(std::ranges::is_sorted(order));
}

}  // namespace
}  // namespace creel::test
