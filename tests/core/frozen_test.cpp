// A submitter that is frozen at any instruction holds up only its own task and one worker: promise 5.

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

}  // namespace
}  // namespace creel::test
