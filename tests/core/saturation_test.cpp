// What each policy does with a task for which there is no room.

#include "suites.hpp"

namespace creel::test {
namespace {

TEST_P(LimitedQueue, A11_DiscardDropsTheNewTask) {
  Executor pool(sized(1, 1, Saturation::discard));
  Gate gate;
  saturate(pool, gate);
  Future<void> future = pool.submit(boom);
  EXPECT_TRUE(future.ready());
  EXPECT_THROW(future.get(), CancelledError);
  pool.execute(boom);
  gate.open();
  pool.wait_idle();
  EXPECT_TRUE(shows(pool, "rejected=2 dropped=0 failed=0 completed=" + std::to_string(1 + capacity())));
}

TEST(Saturation, A11_DiscardOldestDropsTheHeadOfTheQueue) {
  for (const Queue queue : {Queue::bounded(2), Queue::priority(3, 2)}) {
    Log log;
    Executor pool({.core_size = 1, .queue = queue, .on_saturation = Saturation::discard_oldest});
    Gate gate;
    hold(pool, gate);
    Future<void> head = pool.submit(log.task("a"));
    for (const char* word : {"b", "c"}) pool.execute(log.task(word));
    EXPECT_TRUE(head.ready());
    EXPECT_THROW(head.get(), CancelledError);
    EXPECT_TRUE(shows(pool, "accepted=4 dropped=1 queued=2 active=1 rejected=0"));
    gate.open();
    pool.wait_idle();
    EXPECT_EQ(log.text(), "b c");
  }
}

TEST_P(LimitedQueue, A11_AHandlerGetsTheTaskAndThePool) {
  Task refused;
  const Executor* refuser = nullptr;
  Options options = sized(1, 1);
  options.on_saturation = [&](Task&& task, Executor& by) {
    refused = std::move(task);
    refuser = &by;
  };
  Executor pool(options);
  Gate gate;
  saturate(pool, gate);
  Future<int> future = pool.submit([] { return 7; });
  EXPECT_EQ(refuser, &pool);
  EXPECT_FALSE(future.ready());
  refused();
  EXPECT_EQ(future.get(), 7);
  EXPECT_TRUE(shows(pool, "rejected=1 completed=0 caller_ran=0"));
}

TEST(Saturation, AHandlerMayPassTheTaskToAnotherPool) {
  Executor overflow({.core_size = 1});
  Executor pool({.core_size = 1, .queue = Queue::handoff(), .on_saturation = [&](Task&& task, Executor&) {
                   overflow.execute(std::move(task));
                 }});
  Gate gate;
  hold(pool, gate);
  EXPECT_EQ(pool.submit([] { return 7; }).get(), 7);
  EXPECT_TRUE(shows(overflow, "accepted=1 completed=1"));
}

TEST(Saturation, AHandlersExceptionLeavesTheSubmit) {
  Log log;
  Executor pool(
      {.core_size = 1, .queue = Queue::handoff(), .on_saturation = [](Task&&, Executor&) { boom(); }});
  Gate gate;
  hold(pool, gate);
  EXPECT_EQ(message_of<std::runtime_error>([&] { pool.submit(log.task("ran")); }), "boom");
  gate.open();
  pool.wait_idle();
  EXPECT_EQ(log.text(), "");
}

TEST(Saturation, B3_DiscardOldestNeedsAQueue) {
  for (const Queue queue : {Queue::handoff(), Queue::bounded(0), Queue::priority(2, 0)}) {
    EXPECT_THAT(message_of<std::invalid_argument>([&] {
                  const Executor pool({.queue = queue, .on_saturation = Saturation::discard_oldest});
                }),
                HasSubstr("on_saturation is discard_oldest"));
  }
}

TEST_P(EveryQueue, B4_AfterShutdownEveryPolicyRejects) {
  std::vector<SaturationPolicy> policies{Saturation::abort, Saturation::caller_runs, Saturation::discard,
                                         Saturation::block, [](Task&&, Executor&) { ADD_FAILURE(); }};
  if (capacity() > 0) policies.emplace_back(Saturation::discard_oldest);
  for (const SaturationPolicy& policy : policies) {
    Executor pool({.core_size = 1, .queue = GetParam(), .on_saturation = policy});
    Gate gate;
    hold(pool, gate);
    pool.shutdown();
    EXPECT_TRUE(is_rejected(Reason::shut_down, [&] { pool.submit(nothing); }));
    EXPECT_THAT(message_of<RejectedError>([&] { pool.execute(nothing); }), HasSubstr("shut down"));
    EXPECT_TRUE(shows(pool, "accepted=1 rejected=2 caller_ran=0"));
  }
}

TEST(Saturation, C16_DiscardOldestEvictsFromTheLowestLevel) {
  Log log;
  Executor pool(
      {.core_size = 1, .queue = Queue::priority(4, 3), .on_saturation = Saturation::discard_oldest});
  Gate gate;
  hold(pool, gate);
  pool.execute(Priority{2}, log.task("middle"));
  Future<void> older = pool.submit(Priority{1}, log.task("older"));
  Future<void> newer = pool.submit(Priority{1}, log.task("newer"));
  pool.execute(Priority{3}, log.task("high"));
  EXPECT_TRUE(older.ready());
  EXPECT_FALSE(newer.ready());
  EXPECT_THROW(pool.submit(Priority{0}, log.task("lowest")).get(), CancelledError);
  EXPECT_FALSE(newer.ready());
  pool.execute(Priority{1}, log.task("newest"));
  EXPECT_TRUE(shows(pool, "queued=3 dropped=2 rejected=1"));
  gate.open();
  pool.wait_idle();
  EXPECT_EQ(log.text(), "high middle newest");
}

TEST(Saturation, DiscardOldestEvictsOneTaskFromAnOverfullPool) {
  Executor pool({.core_size = 3, .queue = Queue::bounded(2), .on_saturation = Saturation::discard_oldest});
  Gate gate;
  saturate(pool, gate);
  pool.resize(1, 1);
  const Future<void> future = pool.submit(nothing);
  EXPECT_TRUE(shows(pool, "dropped=1 queued=2 rejected=0"));
}

TEST(Saturation, AnEvictedTasksDestructorMaySubmit) {
  Log log;
  Executor pool({.core_size = 1, .queue = Queue::bounded(2), .on_saturation = Saturation::discard_oldest});
  Gate gate;
  hold(pool, gate);
  pool.execute([capture = on_destruction([&] { pool.execute(log.task("heir")); })] {});
  pool.execute(log.task("second"));
  pool.execute(log.task("third"));
  gate.open();
  pool.wait_idle();
  EXPECT_EQ(log.text(), "third heir");
  EXPECT_TRUE(shows(pool, "accepted=5 dropped=2 completed=3"));
}

TEST_P(LimitedQueue, UnderEveryPolicyEachTaskOfAFloodHasOneFate) {
  constexpr std::size_t each = scaled(2000);
  for (const Saturation policy : {Saturation::abort, Saturation::caller_runs, Saturation::discard,
                                  Saturation::discard_oldest, Saturation::block}) {
    if (policy == Saturation::discard_oldest && capacity() == 0) continue;
    Fates fates(3 * each);
    std::vector<Future<void>> futures(3 * each);
    Executor pool(sized(1, 2, policy));
    together(3, [&](std::size_t submitter) {
      for (std::size_t i = submitter * each; i < (submitter + 1) * each; ++i) {
        try {
          futures[i] = pool.submit(fates.item(i));
        } catch (const RejectedError&) {
          EXPECT_EQ(policy, Saturation::abort);
        }
      }
    });
    pool.wait_idle();
    std::size_t unrun = 0;
    for (std::size_t i = 0; i < futures.size(); ++i) {
      try {
        if (!futures[i].valid()) throw CancelledError();
        futures[i].get();
      } catch (const CancelledError&) {
        fates.record(i);
        ++unrun;
      }
    }
    EXPECT_TRUE(fates.one_each());
    const Stats s = pool.stats();
    EXPECT_EQ(s.dropped + s.rejected, unrun) << s;
    EXPECT_EQ(s.completed + s.caller_ran, futures.size() - unrun) << s;
    EXPECT_EQ(s.accepted, s.completed + s.dropped) << s;
  }
}

}  // namespace
}  // namespace creel::test
