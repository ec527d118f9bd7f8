// A submitter that is frozen at any instruction holds up only its own task and one worker (promise 5), and
// misleads neither a shutdown nor a resize.

#include <optional>

#include "support/freezer.hpp"

#include "suites.hpp"

namespace creel::test {
namespace {

// The victim finds all three workers asleep, and so wakes one. The other two must then meet at a barrier.
TEST_P(EveryQueue, AFrozenSubmitterHoldsUpOnlyItsTaskAndOneWorker) {
  if (!can_freeze) GTEST_SKIP() << why_no_freeze;
  Executor pool({.core_size = 3, .queue = GetParam(), .prestart = true});
  std::size_t victims = 0;
  const auto settle = [&] {
    ++victims;
    pool.wait_idle();
    await_quiet();
  };
  const auto meet = [&] {
    Gate barrier;
    pool.execute(barrier.task());
    pool.execute(barrier.task());
    barrier.await(2);
    return barrier.arrivals() == 2;
  };
  const FreezeResult result = freeze_at_each_instruction({settle, [&] { pool.execute(nothing); }, meet});
  EXPECT_FALSE(result.held_up) << "at freeze " << result.freezes;
  EXPECT_GT(result.freezes, 20U);
  RecordProperty("freezes", static_cast<int>(result.freezes));
  pool.wait_idle();
  EXPECT_EQ(pool.stats().completed, victims + 2 * result.freezes);
}

TEST_P(RoomyQueue, AFrozenSubmitterThatIsRefusedDoesNotHoldUpTermination) {
  if (!can_freeze) GTEST_SKIP() << why_no_freeze;
  std::optional<Executor> pool;
  std::optional<Gate> gate;
  const auto shut_down = [&] {
    gate.reset();
    hold(pool.emplace(sized(1, 1)), gate.emplace());
    pool->shutdown();
  };
  const auto refused = [&] { static_cast<void>(pool->try_execute(nothing)); };
  const auto terminate = [&] {
    gate->open();
    return pool->await_termination(patience);
  };
  const FreezeResult result = freeze_at_each_instruction({shut_down, refused, terminate});
  EXPECT_FALSE(result.held_up) << "at freeze " << result.freezes;
  EXPECT_GT(result.freezes, 20U);
}

// `resize` may wait for the frozen submitter, so it has a thread of its own.
TEST_P(RoomyQueue, ResizeStartsAWorkerForASubmitThatIsUnderWay) {
  if (!can_freeze) GTEST_SKIP() << why_no_freeze;
  std::optional<Executor> pool;
  std::optional<Gate> gate;
  std::jthread resizer;
  const auto check_and_renew = [&] {
    if (resizer.joinable()) {
      resizer.join();
      EXPECT_TRUE(shows(*pool, "pool_size=2"));
    }
    gate.reset();
    hold(pool.emplace(sized(1, 1)), gate.emplace());
  };
  const auto resize = [&] {
    resizer = std::jthread([&] { pool->resize(2, 2); });
    return eventually([&] { return pool->stats().max_size == 2; });
  };
  const FreezeResult result =
      freeze_at_each_instruction({check_and_renew, [&] { pool->execute(gate->task()); }, resize});
  EXPECT_FALSE(result.held_up) << "at freeze " << result.freezes;
  EXPECT_GT(result.freezes, 20U);
  check_and_renew();
}

}  // namespace
}  // namespace creel::test
