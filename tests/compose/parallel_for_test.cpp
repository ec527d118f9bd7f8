#include <creel/parallel_for.hpp>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <latch>
#include <limits>
#include <thread>
#include <vector>

#include "compose/fixture.hpp"

namespace creel::test {
namespace {

bool visits_each_once(Executor& pool, std::size_t count) {
  std::vector<int> visits(count);
  parallel_for(pool, 0, count, [&](std::size_t i) { ++visits.at(i); });
  return std::ranges::all_of(visits, [](int times) { return times == 1; });
}

template <class Index>
int calls(Executor& pool, Index first, Index last) {
  std::atomic<int> count{0};
  parallel_for(pool, first, last, [&](Index i) { count += first <= i && i < last ? 1 : 1000; });
  return count;
}

TEST(ParallelFor, VisitsEachIndexOnce) {
  for (const std::size_t size : {1U, 2U, 7U}) {
    Executor pool(workers(size));
    for (std::size_t count = 0; count < 300; ++count) ASSERT_TRUE(visits_each_once(pool, count)) << count;
    EXPECT_TRUE(visits_each_once(pool, scaled(2'000'003)));
  }
}

TEST(ParallelFor, ReachesTheEndsOfEveryType) {
  using Wide = std::numeric_limits<std::int64_t>;
  Executor pool(workers(2));
  EXPECT_EQ(calls<std::int8_t>(pool, -128, 127), 255);
  EXPECT_EQ(calls(pool, 'a', 'z'), 25);
  EXPECT_EQ(calls(pool, Wide::min(), Wide::min() + 9), 9);
  EXPECT_EQ(calls<std::uint64_t>(pool, UINT64_MAX - 9, UINT64_MAX), 9);
  EXPECT_EQ(calls(pool, 5, -5), 0);
  EXPECT_THROW(parallel_for(pool, -1, 5U, [](unsigned) {}), std::invalid_argument);
}

TEST(ParallelFor, UsesTheCallerAndEveryWorker) {
  Executor pool(workers(4));
  std::latch everybody(5);
  parallel_for(pool, 0, 5, [&](int) { everybody.arrive_and_wait(); });
  EXPECT_TRUE(shows(pool, "accepted=4"));
}

TEST(ParallelFor, OthersTakeOverFromAStuckParticipant) {
  Executor pool(workers(1));
  std::latch rest(19);
  parallel_for(pool, 0, 20, [&](int i) { i == 0 ? rest.wait() : rest.count_down(); });
  EXPECT_TRUE(rest.try_wait());
}

TEST(ParallelFor, NestsOnItsOwnWorkers) {
  for (const std::size_t size : {1U, 3U}) {
    Executor pool(workers(size));
    std::atomic<int> sum{0};
    pool.submit([&] { parallel_for(pool, 0, 100, [&](int) { sum += calls(pool, 0, 50); }); }).get();
    EXPECT_EQ(sum, 5000);
  }
}

TEST(ParallelFor, AFullOrShutDownPoolLeavesItToTheCaller) {
  for (const Saturation policy : {Saturation::abort, Saturation::block}) {
    Executor pool(tight(policy));
    Gate gate;
    hold(pool, gate);
    EXPECT_TRUE(visits_each_once(pool, 100));
    pool.shutdown();
    EXPECT_TRUE(visits_each_once(pool, 100));
  }
}

TEST(ParallelFor, AHelperThatOutlivesTheLoopAndThePoolDoesNothing) {
  std::atomic<int> count{0};
  std::vector<Task> unrun;
  {
    Executor pool(workers(2));
    Gate gate;
    hold(pool, gate, 2);
    parallel_for(pool, 0, 20, [&](int) { ++count; });
    unrun = pool.shutdown_now();
  }
  ASSERT_EQ(unrun.size(), 2U);
  unrun[0]();
  EXPECT_EQ(count, 20);
}

TEST(ParallelFor, ManyLoopsLeaveABusyPoolFewHelpersAndGetHelpOnceItIsFree) {
  Executor pool(workers(1));
  Gate gate;
  hold(pool, gate);
  for (int loop = 0; loop < 1000; ++loop) ASSERT_TRUE(visits_each_once(pool, 4));
  EXPECT_TRUE(shows(pool, "queued=1"));

  std::latch both(2);
  parallel_for(pool, 0, 20, [&](int i) {
    if (i == 0) {
      gate.open();
      pool.wait_idle();
    }
    if (i == 1 || i == 19) both.arrive_and_wait();
  });
  EXPECT_TRUE(both.try_wait());
}

TEST(ParallelFor, RethrowsTheFirstErrorWhenAllHaveEnded) {
  Log log;
  Executor pool({.core_size = 1, .on_exception = log.handler()});
  std::latch both(2);
  const auto body = [&](std::int64_t) {
    both.arrive_and_wait();
    if (!on(pool)) boom();
    await_quiet();
    throw std::runtime_error("later");
  };
  EXPECT_EQ(message_of<std::runtime_error>([&] { parallel_for(pool, INT64_MIN, INT64_MAX, body); }), "boom");
  EXPECT_EQ(log.text(), "later");
}

}  // namespace
}  // namespace creel::test
