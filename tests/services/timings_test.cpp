#include <creel/timings.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <stdexcept>
#include <thread>

#include <creel/executor.hpp>
#include <creel/serial_executor.hpp>

#include "core/src/services/stopwatch.hpp"
#include "support/checks.hpp"
#include "support/process.hpp"
#include "support/steering.hpp"

namespace creel::test {
namespace {

using namespace std::chrono_literals;

testing::AssertionResult has_timed(const Executor& pool, std::uint64_t tasks) {
  const Timings timings = pool.timings();
  return testing::AssertionResult(timings.wait.count() == tasks && timings.run.count() == tasks)
         << timings.wait.count() << " waits and " << timings.run.count() << " runs";
}

TEST(Histogram, GivesQuantilesSumAndCounts) {
  detail::Stopwatch stopwatch;
  for (int i = 1; i <= 1000; ++i) stopwatch.record(i * 1us, 1h);
  const Histogram wait = stopwatch.read().wait;
  EXPECT_EQ(wait.count(), 1000);
  EXPECT_DOUBLE_EQ(wait.sum().count(), 500'500);
  EXPECT_NEAR(wait.quantile(0).count(), 1, 0.02);
  EXPECT_NEAR(wait.quantile(0.5).count(), 500, 10);
  EXPECT_NEAR(wait.quantile(1).count(), 1000, 20);
  EXPECT_EQ(wait.count_up_to(65'536ns), 65);
  EXPECT_EQ(wait.count_up_to(-1s), 0);
  EXPECT_EQ(wait.count_up_to(std::chrono::hours::max()), 1000);
  for (const double q : {-0.1, 99.0, std::nan("")})
    EXPECT_THROW(static_cast<void>(wait.quantile(q)), std::invalid_argument);
}

TEST(Histogram, KeepsEveryTimeToTwoPercent) {
  namespace buckets = detail::buckets;
  for (std::uint64_t time = 2; time <= buckets::upper_end(buckets::count - 1); time += time / 97 + 1) {
    const std::size_t index = buckets::index_of(time);
    ASSERT_TRUE(buckets::upper_end(index - 1) < time && time <= buckets::upper_end(index)) << time;
    ASSERT_NEAR(static_cast<double>(buckets::middle(index)) / static_cast<double>(time), 1, 0.02) << time;
  }
}

TEST(Timings, AreEmptyAndWrapNothingWhenOff) {
  Executor pool;
  pool.submit(nothing).get();
  EXPECT_TRUE(has_timed(pool, 0));
  EXPECT_EQ(pool.timings().run.quantile(0.5), Duration::zero());
  EXPECT_FALSE(pool.pool()->decorates());
}

TEST(Timings, TellWaitingFromRunning) {
  Executor pool({.core_size = 1, .timings = true});
  Gate gate;
  hold(pool, gate);
  Future<void> queued = pool.submit(nothing);
  std::this_thread::sleep_for(5ms);
  gate.open();
  queued.get();
  EXPECT_TRUE(has_timed(pool, 2));
  EXPECT_GE(pool.timings().wait.quantile(1), 4.9ms);
  EXPECT_GE(pool.timings().run.quantile(1), 4.9ms);
}

TEST(Timings, CountEveryTaskOnceWhileBeingRead) {
  constexpr std::size_t each = scaled(10'000);
  Executor pool({.core_size = 3, .on_exception = [](const std::exception_ptr&) {}, .timings = true});
  SerialExecutor strand(pool);
  together(3, [&](std::size_t /*submitter*/) {
    for (std::size_t i = 0; i < each; ++i) {
      pool.execute(i % 100 == 0 ? boom : nothing);
      pool.execute([&] { pool.submit(nothing).get(); });
      strand.execute(nothing);
      if (i % 100 == 0) {
        EXPECT_LE(pool.timings().run.count(), 12 * each);
      }
    }
  });
  pool.wait_idle();
  EXPECT_TRUE(has_timed(pool, 12 * each));
}

TEST(Timings, KeepACallableOfAnySizeWhole) {
  Log log;
  Executor pool({.core_size = 1, .timings = true});
  const auto add = [&]<std::size_t Size>(std::array<char, Size> word) {
    word.fill('a');
    pool.execute([&log, word] { log.add(std::to_string(std::ranges::count(word, 'a'))); });
  };
  add(std::array<char, 16>{});
  add(std::array<char, 17>{});
  add(std::array<char, 100>{});
  pool.execute([capture = on_destruction(log.task("freed"))] {});
  pool.wait_idle();
  EXPECT_EQ(log.text(), "16 17 100 freed");
  EXPECT_TRUE(has_timed(pool, 4));
}

TEST(Timings, AgreeWithTheMonotonicClock) {
  using Clock = std::chrono::steady_clock;
  Executor pool({.timings = true});
  const Clock::time_point start = Clock::now();
  pool.submit([] { std::this_thread::sleep_for(20ms); }).get();
  EXPECT_LE(pool.timings().run.sum(), (Clock::now() - start) * 1.02);
  EXPECT_GE(pool.timings().run.sum(), 20ms * 0.98);
}

TEST(Timings, CountCallerRunTasksButNoneThatNeverRan) {
  Executor pool({.core_size = 1,
                 .queue = Queue::bounded(1),
                 .on_saturation = Saturation::caller_runs,
                 .timings = true});
  Gate gate;
  hold(pool, gate);
  EXPECT_TRUE(pool.submit(boom).cancel());
  EXPECT_FALSE(pool.try_execute(boom));
  pool.execute(nothing);
  EXPECT_TRUE(has_timed(pool, 1));
  pool.shutdown();
  EXPECT_THROW(pool.execute(boom), RejectedError);
  gate.open();
  ASSERT_TRUE(pool.await_termination(patience));
  EXPECT_TRUE(has_timed(pool, 2));
}

TEST(Timings, ATaskThatWasHandedBackRunsAfterItsPoolIsGone) {
  Log log;
  std::vector<Task> unrun;
  {
    Executor pool({.core_size = 1, .timings = true});
    Gate gate;
    hold(pool, gate);
    pool.execute(log.task("ran"));
    unrun = pool.shutdown_now();
  }
  Executor other({.timings = true});
  other.submit(std::move(unrun.at(0))).get();
  EXPECT_EQ(log.text(), "ran");
  EXPECT_TRUE(has_timed(other, 1));
}

}  // namespace
}  // namespace creel::test
