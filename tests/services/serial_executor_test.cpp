#include <creel/serial_executor.hpp>

#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <memory>
#include <optional>
#include <stdexcept>

#include "support/backends.hpp"
#include "support/checks.hpp"
#include "support/process.hpp"
#include "support/steering.hpp"

namespace creel::test {
namespace {

using Reason = RejectedError::Reason;

class StrandOnQueue : public testing::TestWithParam<Queue> {};
INSTANTIATE_TEST_SUITE_P(, StrandOnQueue, testing::ValuesIn(every_queue()),
                         testing::PrintToStringParamName());

TEST_P(StrandOnQueue, RunsEachSubmittersTasksInOrderAndOneAtATime) {
  constexpr std::size_t each = scaled(50'000);
  std::array<std::size_t, 3> next{};
  std::size_t in_order = 0;
  Executor pool({.core_size = 4, .queue = GetParam()});
  SerialExecutor strand(pool);
  together(next.size(), [&](std::size_t submitter) {
    for (std::size_t i = 0; i < each; ++i)
      strand.execute([&, submitter, i] { in_order += next[submitter]++ == i; });
  });
  pool.wait_idle();
  EXPECT_EQ(in_order, next.size() * each);
  EXPECT_EQ(strand.backlog(), 0);
}

TEST_P(StrandOnQueue, LetsOtherTasksThroughWhileBusy) {
  Executor pool({.core_size = 1, .queue = GetParam()});
  SerialExecutor busy(pool);
  SerialExecutor other(pool);
  std::atomic<bool> done = false;
  const std::function<void()> again = [&] {
    if (!done) busy.execute(again);
  };
  busy.execute(again);
  EXPECT_TRUE(other.submit(nothing).wait_for(patience));
  done = true;
  pool.wait_idle();
}

TEST(Strand, WaitIdleCoversATaskWhoseTurnAnotherThreadIsPosting) {
  Executor pool({.core_size = 2});
  SerialExecutor strand(pool);
  together(3, [&](std::size_t /*submitter*/) {
    for (std::size_t i = 0; i < scaled(3'000); ++i) {
      const Future<void> future = strand.submit(nothing);
      pool.wait_idle();
      ASSERT_TRUE(future.ready());
    }
  });
}

TEST(Strand, PassesASaturatedPoolAndIsNeverEvicted) {
  for (const Saturation policy : {Saturation::abort, Saturation::caller_runs, Saturation::discard,
                                  Saturation::discard_oldest, Saturation::block}) {
    Executor pool({.core_size = 1, .queue = Queue::bounded(1), .on_saturation = policy});
    SerialExecutor strand(pool);
    Gate gate;
    hold(pool, gate);
    pool.execute(nothing);
    Future<int> future = strand.submit([] { return 7; });
    for (int i = 0; i < 3 && policy == Saturation::discard_oldest; ++i) pool.execute(nothing);
    EXPECT_FALSE(future.ready());
    gate.open();
    EXPECT_EQ(future.get(), 7);
  }
}

TEST(Strand, RejectsPastItsCapacity) {
  Log log;
  Executor pool({.name = "io", .core_size = 2});
  SerialExecutor strand(pool, 2);
  Gate gate;
  hold(strand, gate);
  strand.execute(log.task("a"));
  strand.execute(log.task("b"));
  EXPECT_EQ(strand.backlog(), 2);
  EXPECT_TRUE(is_rejected(Reason::saturated, [&] { strand.submit(log.task("x")); }));
  EXPECT_NE(message_of<RejectedError>([&] {
              strand.execute(log.task("y"));
            }).find("strand is at its capacity of 2"),
            std::string::npos);
  gate.open();
  pool.wait_idle();
  strand.submit(log.task("c")).get();
  EXPECT_EQ(log.text(), "a b c");
  EXPECT_THROW(SerialExecutor(pool, 0), std::invalid_argument);
  EXPECT_THROW(strand.execute(std::function<void()>()), std::invalid_argument);
}

TEST(Strand, GoesOnAfterAnException) {
  Log log;
  Executor pool({.on_exception = log.handler()});
  SerialExecutor strand(pool);
  strand.execute(boom);
  Future<void> failed = strand.submit(boom);
  strand.submit(log.task("after")).get();
  EXPECT_EQ(message_of<std::runtime_error>([&] { failed.get(); }), "boom");
  EXPECT_EQ(log.text(), "boom after");
}

TEST(Strand, CancelSkipsAWaitingTaskAndStopsARunningOne) {
  Log log;
  Executor pool;
  SerialExecutor strand(pool);
  Gate gate;
  Future<bool> running = strand.submit([&] {
    gate.pass();
    return this_task::sleep_for(std::chrono::hours(1));
  });
  Future<void> waiting = strand.submit([capture = on_destruction(log.task("freed"))] { boom(); });
  Future<void> last = strand.submit(log.task("last"));
  gate.await(1);
  EXPECT_TRUE(waiting.cancel());
  EXPECT_EQ(log.text(), "freed");
  EXPECT_FALSE(running.cancel());
  gate.open();
  last.get();
  EXPECT_FALSE(running.get());
  EXPECT_THROW(waiting.get(), CancelledError);
}

TEST(Strand, WaitingInsideForALaterTaskThrows) {
  Executor pool({.core_size = 2});
  SerialExecutor strand(pool);
  SerialExecutor other(pool);
  Future<int> earlier = strand.submit([] { return 1; });
  Future<int> later;
  const auto inside = [&] {
    later = strand.submit([] { return 4; });
    EXPECT_THROW(later.get(), std::logic_error);
    EXPECT_THROW(later.wait_for(patience), std::logic_error);
    EXPECT_FALSE(later.wait_for(Duration::zero()));
    return earlier.get() + other.submit([] { return 2; }).get();
  };
  EXPECT_EQ(strand.submit(inside).get(), 3);
  EXPECT_EQ(later.get(), 4);
}

TEST(Strand, AWorkerThatWaitsDoesNotRunATaskOutOfOrder) {
  Log log;
  Executor pool({.core_size = 2});
  SerialExecutor strand(pool);
  Gate gate;
  hold(strand, gate);
  strand.execute(log.task("first"));
  Future<void> outer = pool.submit([&] { strand.submit(log.task("second")).get(); });
  await_quiet();
  gate.open();
  outer.get();
  EXPECT_EQ(log.text(), "first second");
}

TEST(Strand, ShutdownRunsTheBacklogAndRefusesMore) {
  std::size_t ran = 0;
  Executor pool({.core_size = 1});
  SerialExecutor strand(pool);
  Gate gate;
  hold(strand, gate);
  for (int i = 0; i < 10'000; ++i) strand.execute([&] { ++ran; });
  pool.execute(nothing);
  pool.shutdown();
  EXPECT_TRUE(is_rejected(Reason::shut_down, [&] { strand.execute(boom); }));
  Future<void> refused = strand.submit(boom);
  EXPECT_TRUE(is_rejected(Reason::shut_down, [&] { refused.get(); }));
  gate.open();
  ASSERT_TRUE(pool.await_termination(patience));
  EXPECT_EQ(ran, 10'000);
}

TEST(Strand, ShutdownNowStopsTheRunningTaskAndRejectsTheRest) {
  Log log;
  Executor pool({.on_exception = log.handler()});
  SerialExecutor strand(pool);
  Gate gate;
  Future<bool> running = strand.submit([&] {
    gate.pass();
    return this_task::sleep_for(std::chrono::hours(1));
  });
  Future<void> waiting = strand.submit(boom);
  strand.execute(boom);
  gate.await(1);
  EXPECT_TRUE(pool.shutdown_now().empty());
  gate.open();
  EXPECT_FALSE(running.get());
  EXPECT_TRUE(is_rejected(Reason::shut_down, [&] { waiting.get(); }));
  ASSERT_TRUE(pool.await_termination(patience));
  EXPECT_TRUE(log.text().starts_with("creel: pool 'creel' rejected a task: shut down")) << log.text();
}

TEST(Strand, ATurnThatIsHandedBackRunsTheBacklogOrRejectsIt) {
  Executor pool({.core_size = 1});
  SerialExecutor kept(pool);
  SerialExecutor dropped(pool);
  Gate gate;
  hold(pool, gate);
  Future<int> first = kept.submit([] { return 1; });
  Future<int> second = kept.submit([] { return 2; });
  Future<void> lost = dropped.submit(boom);
  std::vector<Task> turns = pool.shutdown_now();
  ASSERT_EQ(turns.size(), 2);
  turns.front()();
  turns.clear();
  EXPECT_EQ(first.get() + second.get(), 3);
  EXPECT_TRUE(is_rejected(Reason::shut_down, [&] { lost.get(); }));
}

TEST(Strand, EachTaskHasOneFateWhenShutdownRaces) {
  for (std::size_t round = 0; round < scaled(300); ++round) {
    constexpr std::size_t each = 40;
    Fates fates(2 * each);
    std::vector<Future<void>> futures(2 * each);
    Executor pool({.core_size = 2, .prestart = true});
    SerialExecutor strand(pool);
    together(3, [&](std::size_t thread) {
      for (std::size_t i = thread; i < futures.size() && thread < 2; i += 2)
        futures[i] = strand.submit(fates.item(i));
      if (thread == 2) round % 2 == 0 ? pool.shutdown() : static_cast<void>(pool.shutdown_now());
    });
    for (std::size_t i = 0; i < futures.size(); ++i) {
      if (is_rejected(Reason::shut_down, [&] { futures[i].get(); })) fates.record(i);
    }
    ASSERT_TRUE(fates.one_each());
  }
}

TEST(Strand, RefusesWhenNoThreadCanStartAndRecovers) {
  std::atomic<bool> broken = true;
  Log log;
  Executor pool({.on_exception = [](const std::exception_ptr&) {},
                 .on_thread_start =
                     [&](std::size_t) {
                       if (broken) boom();
                     }});
  SerialExecutor strand(pool);
  EXPECT_TRUE(is_rejected(Reason::no_thread, [&] { strand.execute(log.task("never")); }));
  broken = false;
  strand.submit(log.task("ran")).get();
  EXPECT_EQ(log.text(), "ran");
}

TEST(Strand, OutlivesItsPoolAndCallsNoHookOfIt) {
  Log log;
  std::optional<Executor> pool(std::in_place, Options{.decorate = [&](Task task) {
                                 log.add("decorated");
                                 return task;
                               }});
  SerialExecutor strand(*pool);
  strand.execute(log.task("ran"));
  pool.reset();
  EXPECT_TRUE(is_rejected(Reason::shut_down, [&] { strand.execute(boom); }));
  EXPECT_TRUE(is_rejected(Reason::shut_down, [&] { strand.submit(boom).get(); }));
  EXPECT_EQ(log.text(), "decorated ran");
}

TEST(Strand, MayBeDestroyedWithABacklogOrByItsOwnTask) {
  Log log;
  Executor pool;
  Gate gate;
  {
    SerialExecutor strand(pool);
    hold(strand, gate);
    strand.execute(log.task("ran"));
  }
  gate.open();
  for (std::size_t i = 0; i < scaled(2'000); ++i) {
    auto owner = std::make_unique<SerialExecutor>(pool);
    SerialExecutor& strand = *owner;
    strand.execute([owner = std::move(owner)] {});
  }
  pool.wait_idle();
  EXPECT_EQ(log.text(), "ran");
}

}  // namespace
}  // namespace creel::test
