// Scheduler, and drain.

#include <gtest/gtest.h>
#include <malloc.h>

#include <atomic>
#include <chrono>
#include <memory>
#include <optional>
#include <stdexcept>
#include <thread>
#include <vector>

#include <creel/drain.hpp>
#include <creel/promise.hpp>
#include <creel/scheduler.hpp>
#include <creel/serial_executor.hpp>
#include <creel/then.hpp>

#include "support/checks.hpp"
#include "support/process.hpp"
#include "support/steering.hpp"

namespace creel::test {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Reason = RejectedError::Reason;

bool sleep_until_stopped() { return this_task::sleep_for(1h); }

TEST(Scheduler, RunsATaskOnThePoolNoSoonerThanItsDelay) {
  Executor pool;
  Scheduler scheduler(pool);
  Future<void> never = scheduler.submit_after(std::chrono::hours::max(), boom);
  await_quiet();
  const Clock::time_point start = Clock::now();
  const auto waited = [&, owned = std::make_unique<int>()] {
    EXPECT_TRUE(this_task::worker_index());
    return Clock::now() - start;
  };
  EXPECT_GE(scheduler.submit_after(5ms, std::cref(waited)).get(), 5ms);
  EXPECT_EQ(scheduler.submit_after(-1h, [owned = std::make_unique<int>(3)] { return *owned; }).get(), 3);
  EXPECT_FALSE(never.ready());
  EXPECT_EQ(scheduler.pending(), 1);
  EXPECT_THROW(scheduler.submit_after(0s, std::function<void()>()), std::invalid_argument);
}

TEST(Scheduler, KeepsTheOrderOfDueTimesThroughManyCancels) {
  struct Window {
    Clock::time_point earliest;
    Clock::time_point latest;
  };
  constexpr std::size_t count = 2'000;
  std::vector<Window> due(count);
  std::vector<std::size_t> ran;
  Executor pool({.core_size = 1});
  Scheduler scheduler(pool);
  Gate gate;
  hold(pool, gate);
  std::vector<Future<void>> futures;
  for (std::size_t i = 0; i < count; ++i) {
    const std::chrono::microseconds delay(i * 7919 % 50'000);
    due[i].earliest = Clock::now() + delay;
    futures.push_back(scheduler.submit_after(delay, [&ran, i] { ran.push_back(i); }));
    due[i].latest = Clock::now() + delay + 1us;
  }
  for (std::size_t i = 0; i < count; ++i) EXPECT_TRUE(i % 10 == 0 || futures[i].cancel());
  gate.open();
  for (const Future<void>& future : futures) future.wait();
  ASSERT_EQ(ran.size(), count / 10);
  for (std::size_t i = 1; i < ran.size(); ++i) EXPECT_LE(due[ran[i - 1]].earliest, due[ran[i]].latest);
}

TEST(Scheduler, CancelFreesATaskAtOnce) {
  Log log;
  Executor pool;
  Scheduler scheduler(pool);
  Future<void> future = scheduler.submit_after(1h, [capture = on_destruction(log.task("freed"))] {});
  EXPECT_TRUE(future.cancel());
  EXPECT_EQ(log.text(), "freed");
  EXPECT_EQ(scheduler.pending(), 0);
  EXPECT_THROW(future.get(), CancelledError);
  EXPECT_TRUE(shows(pool, "accepted=0"));
}

TEST(Scheduler, GivesMemoryBackBehindATaskThatStays) {
  if (!native) GTEST_SKIP() << "needs the system's allocator";
  const auto in_use = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
  Executor pool;
  Scheduler scheduler(pool);
  const Future<void> stays = scheduler.submit_after(1h, boom);
  const std::size_t before = in_use();
  {
    std::vector<Future<void>> futures(100'000);
    for (Future<void>& future : futures) future = scheduler.submit_after(2h, boom);
    for (Future<void>& future : futures) future.cancel();
  }
  EXPECT_LT(in_use(), before + 65'536);
}

TEST(Scheduler, CancelAsksARunningTaskToStop) {
  Executor pool;
  Scheduler scheduler(pool);
  Gate gate;
  Future<bool> future = scheduler.submit_after(0s, [&](const std::stop_token& stop) {
    gate.pass();
    return stop.stop_requested();
  });
  gate.await(1);
  EXPECT_FALSE(future.cancel());
  gate.open();
  EXPECT_TRUE(future.get());
}

TEST(Scheduler, EachTaskHasOneFateWhenCancelRacesItsTimeAndTheDestructor) {
  for (std::size_t round = 0; round < scaled(200); ++round) {
    std::vector<Future<void>> futures(100);
    Fates fates(futures.size());
    {
      Executor pool({.core_size = 2});
      std::optional<Scheduler> scheduler(std::in_place, pool);
      for (std::size_t i = 0; i < futures.size(); ++i)
        futures[i] = scheduler->submit_after(Duration(i * 37 % 400), fates.item(i));
      together(2, [&](std::size_t thread) {
        if (thread == 0) return scheduler.reset();
        for (std::size_t i = 0; i < futures.size(); i += 2) futures[i].cancel();
      });
    }
    for (std::size_t i = 0; i < futures.size(); ++i) {
      if (message_of<CancelledError>([&] { futures[i].get(); }) == CancelledError().what()) fates.record(i);
    }
    ASSERT_TRUE(fates.one_each());
  }
}

TEST(Scheduler, FlattensAFutureAndStartsContinuations) {
  Executor pool;
  Scheduler scheduler(pool);
  SerialExecutor strand(pool);
  const auto on_strand = [&] {
    return strand.submit([&] { return scheduler.submit_after(1ms, [] { return 1; }); });
  };
  EXPECT_EQ(scheduler.submit_after(1ms, on_strand).then(pool, [](int n) { return n + 1; }).get(), 2);
}

TEST(Scheduler, AnExceptionGoesToTheFutureOrElseToThePool) {
  Log log;
  Executor pool({.on_exception = log.handler()});
  Scheduler scheduler(pool);
  EXPECT_EQ(message_of<std::runtime_error>([&] { scheduler.submit_after(0s, boom).get(); }), "boom");
  EXPECT_EQ(log.text(), "");
  EXPECT_TRUE(shows(pool, "completed=1 failed=1"));
  scheduler.submit_after(1ms, boom);
  EXPECT_TRUE(eventually([&] { return log.text() == "boom"; }));
}

TEST(Scheduler, ADueTaskPassesASaturatedPoolAndIsNeverEvicted) {
  for (const Saturation policy : {Saturation::abort, Saturation::caller_runs, Saturation::discard,
                                  Saturation::discard_oldest, Saturation::block}) {
    Executor pool({.core_size = 1, .queue = Queue::bounded(1), .on_saturation = policy});
    Scheduler scheduler(pool);
    Gate gate;
    hold(pool, gate);
    pool.execute(nothing);
    Future<int> future = scheduler.submit_after(0s, [] { return 7; });
    ASSERT_TRUE(comes_to(pool, "queued=2"));
    for (int i = 0; i < 3 && policy == Saturation::discard_oldest; ++i) pool.execute(nothing);
    EXPECT_FALSE(future.ready());
    gate.open();
    EXPECT_EQ(future.get(), 7);
  }
}

TEST(Scheduler, ItsDestructorCancelsWhatIsNotDue) {
  Executor pool;
  std::optional<Scheduler> scheduler(std::in_place, pool);
  Future<void> later = scheduler->submit_after(1h, boom);
  Future<int> due = scheduler->submit_after(0s, [] { return 1; });
  scheduler.reset();
  EXPECT_TRUE(later.ready());
  EXPECT_THROW(later.get(), CancelledError);
  EXPECT_EQ(due.get(), 1);
}

TEST(Scheduler, ATaskFailsIfItsPoolHasShutDownOrIsGone) {
  std::optional<Executor> pool(std::in_place, Options{.core_size = 1});
  Scheduler scheduler(*pool);
  Gate gate;
  hold(*pool, gate);
  Future<void> falls_due = scheduler.submit_after(20ms, boom);
  std::vector<Task> unrun = pool->shutdown_now();
  EXPECT_TRUE(is_rejected(Reason::shut_down, [&] { scheduler.submit_after(1h, boom).get(); }));
  gate.open();
  pool.reset();
  EXPECT_TRUE(is_rejected(Reason::shut_down, [&] { scheduler.submit_after(1h, boom).get(); }));
  // Only a stall of this thread lets it fall due before the shutdown.
  if (unrun.empty()) {
    EXPECT_TRUE(is_rejected(Reason::shut_down, [&] { falls_due.get(); }));
  }
}

TEST(Scheduler, ADueTaskThatIsHandedBackCompletesItsFuture) {
  Executor pool({.core_size = 1, .timings = true});
  Scheduler scheduler(pool);
  Gate gate;
  hold(pool, gate);
  Future<int> called = scheduler.submit_after(0s, [] { return 1; });
  Future<void> destroyed = scheduler.submit_after(0s, boom);
  ASSERT_TRUE(comes_to(pool, "queued=2"));
  pool.shutdown_now().front()();
  EXPECT_EQ(called.get(), 1);
  EXPECT_THROW(destroyed.get(), CancelledError);
}

TEST(Scheduler, MayBeDestroyedByItsOwnTaskWhetherThatRunsOrIsRefused) {
  for (const bool refused : {false, true}) {
    Executor pool({.on_exception = [](const std::exception_ptr&) {},
                   .on_thread_start =
                       [refused](std::size_t) {
                         if (refused) boom();
                       }});
    auto owner = std::make_unique<Scheduler>(pool);
    Scheduler& scheduler = *owner;
    Future<void> later = scheduler.submit_after(1h, boom);
    Future<void> last = scheduler.submit_after(0s, [owner = std::move(owner)] {});
    EXPECT_EQ(static_cast<bool>(is_rejected(Reason::no_thread, [&] { last.get(); })), refused);
    EXPECT_THROW(later.get(), CancelledError);
  }
}

TEST(Scheduler, DecoratesOnTheCallerAndLeavesTheDelayOutOfTheWait) {
  Log log;
  const auto note = [&](Task task) {
    log.add("decorated");
    return task;
  };
  Executor pool({.decorate = note, .timings = true});
  Scheduler scheduler(pool);
  const Clock::time_point start = Clock::now();
  Future<void> future = scheduler.submit_after(20ms, nothing);
  EXPECT_EQ(log.text(), "decorated");
  future.get();
  const Clock::duration beyond_the_delay = Clock::now() - start - 20ms;
  pool.wait_idle();
  EXPECT_EQ(pool.timings().wait.count(), 1);
  EXPECT_LE(pool.timings().wait.sum(), beyond_the_delay);
}

TEST(Drain, WaitsForWorkThatPassesBackAndForth) {
  for (std::size_t round = 0; round < scaled(100); ++round) {
    int left = 100;
    std::function<void()> hop;
    std::array<Executor, 3> pools;
    SerialExecutor strand(pools[1]);
    hop = [&] {
      const int next = --left;
      if (next > 0)
        next % 4 == 3 ? strand.execute(hop) : pools.at(static_cast<std::size_t>(next % 4)).execute(hop);
    };
    pools[2].execute(hop);
    ASSERT_TRUE(drain(patience, pools[0], pools[1], pools[2]));
    ASSERT_EQ(left, 0);
    for (const Executor& pool : pools) ASSERT_EQ(pool.state(), State::terminated);
  }
}

TEST(Drain, WaitsForAContinuationOnItsWayBetweenTwoPools) {
  for (std::size_t round = 0; round < scaled(100); ++round) {
    Executor io;
    Executor cpu;
    Promise<int> first;
    Future<int> last = first.future();
    for (int i = 0; i < 50; ++i)
      last = std::move(last).then(i % 2 == 0 ? io : cpu, [](int n) { return n + 1; });
    first.set_value(0);
    ASSERT_TRUE(drain(patience, io, cpu));
    ASSERT_EQ(last.get(), 50);
  }
}

TEST(Drain, WaitsForBlockedFailedAndCancelledWork) {
  Log log;
  Executor io({.core_size = 1, .on_exception = log.handler()});
  Executor cpu({.core_size = 1, .queue = Queue::handoff(), .on_saturation = Saturation::block});
  Gate gate;
  hold(cpu, gate);
  io.execute(boom);
  io.execute([&] { cpu.execute(log.task("passed")); });
  EXPECT_TRUE(io.submit(log.task("cancelled")).cancel());
  const std::jthread drainer([&] { EXPECT_TRUE(drain(patience, cpu, io)); });
  await_quiet();
  EXPECT_EQ(io.state(), State::running);
  gate.open();
  ASSERT_TRUE(cpu.await_termination(patience));
  EXPECT_EQ(log.text(), "boom passed");
}

TEST(Drain, IsNotHeldUpByATaskThatIsNotDue) {
  Executor pool;
  Scheduler scheduler(pool);
  const Future<void> later = scheduler.submit_after(1h, boom);
  EXPECT_TRUE(pool.wait_idle_for(0s));
  EXPECT_TRUE(drain(0s, pool));
  EXPECT_NE(pool.state(), State::running);
  EXPECT_TRUE(drain(std::chrono::hours::max(), pool, pool));
}

TEST(Drain, PastItsLimitStopsEveryPool) {
  Executor idle;
  Executor busy({.core_size = 1});
  Future<bool> running = busy.submit(sleep_until_stopped);
  Future<void> queued = busy.submit(boom);
  const std::vector<Executor*> pools{&idle, &busy};
  EXPECT_FALSE(drain(1ms, pools));
  EXPECT_GE(idle.state(), State::stop);
  EXPECT_FALSE(running.get());
  EXPECT_THROW(queued.get(), CancelledError);
}

TEST(Drain, ThrowsOnAWorkerOfAnyOfItsPools) {
  Executor first;
  Executor second;
  Gate gate;
  hold(first, gate);
  EXPECT_THROW(second.submit([&] { return drain(0s, first, second); }).get(), std::logic_error);
  EXPECT_EQ(first.state(), State::running);
}

}  // namespace
}  // namespace creel::test
