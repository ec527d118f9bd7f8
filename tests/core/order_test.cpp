// The order in which queued tasks start.

#include <array>

#include "suites.hpp"

namespace creel::test {
namespace {

TEST_P(EveryQueue, EachSubmittersTasksStartInItsOrder) {
  constexpr std::size_t each = scaled(1500);
  std::array<std::size_t, 3> next{};
  Executor pool(sized(1, 1, Saturation::block));
  together(3, [&](std::size_t submitter) {
    for (std::size_t i = 0; i < each; ++i)
      pool.execute([&own = next[submitter], i] { own += own == i ? 1 : 0; });
  });
  pool.wait_idle();
  EXPECT_THAT(next, testing::Each(each));
}

TEST_P(RoomyQueue, C11_ADeepBacklogDoesNotStarveAnotherSubmitter) {
  constexpr std::size_t backlog = 2000;
  std::size_t started = 0;
  std::size_t started_before = 0;
  Executor pool(sized(1, 1));
  Gate gate;
  // One submitter refills the backlog for as long as the other's task has not started.
  const std::function<void()> refill = [&] {
    if (++started < 20 * backlog && started_before == 0) pool.execute(std::cref(refill));
  };
  pool.execute([&] {
    for (std::size_t i = 0; i < backlog; ++i) pool.execute(std::cref(refill));
    gate.pass();
  });
  gate.await(1);
  pool.execute([&] { started_before = started + 1; });
  gate.open();
  pool.wait_idle();
  // A FIFO serves the whole backlog first. The sharded queue changes lanes every 256 tasks.
  if (GetParam() == Queue::sharded()) {
    EXPECT_LE(started_before, 2 * 256U);
  } else {
    EXPECT_EQ(started_before, backlog + 1);
  }
}

TEST(Order, HigherLevelsGoFirstOnEverySubmitCallAndInShutdownNow) {
  for (const bool handed_back : {false, true}) {
    Log log;
    Executor pool({.core_size = 1, .queue = Queue::priority(Queue::max_levels)});
    Gate gate;
    hold(pool, gate);
    pool.execute(log.task("0a"));
    pool.execute(Priority{1}, log.task("1a"));
    pool.submit(Priority{255}, log.task("255a"));
    EXPECT_TRUE(pool.try_execute(Priority{1}, log.task("1b")));
    EXPECT_TRUE(pool.try_execute_for(Priority{7}, log.task("7a"), 1s));
    EXPECT_TRUE(pool.try_submit(Priority{255}, log.task("255b")));
    EXPECT_TRUE(pool.try_submit_for(Priority{7}, log.task("7b"), 1s));
    pool.submit(log.task("0b"));
    if (handed_back) {
      for (Task& task : pool.shutdown_now()) task();
    }
    gate.open();
    pool.wait_idle();
    EXPECT_EQ(log.text(), "255a 255b 7a 7b 1a 1b 0a 0b");
  }
}

TEST_P(EveryQueue, ALevelThatTheQueueLacksIsRefused) {
  Executor pool(sized(1, 1));
  const Stats before = pool.stats();
  for (const int level : {static_cast<int>(GetParam().levels()), -1}) {
    Task task = nothing;
    EXPECT_THAT(message_of<std::invalid_argument>([&] { pool.execute(Priority{level}, nothing); }),
                HasSubstr("priority is " + std::to_string(level)));
    EXPECT_THROW(pool.submit(Priority{level}, nothing), std::invalid_argument);
    EXPECT_THROW(static_cast<void>(pool.try_execute(Priority{level}, task)), std::invalid_argument);
    EXPECT_TRUE(task);
  }
  EXPECT_EQ(pool.stats(), before);
}

}  // namespace
}  // namespace creel::test
