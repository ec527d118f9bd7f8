// Defaults, and options that no pool can have.

#include <cstdlib>
#include <limits>

#include "suites.hpp"

namespace creel::test {
namespace {

std::string refusal_of(const Options& options) {
  return message_of<std::invalid_argument>([&] { const Executor pool(options); });
}

TEST(Options, TheDefaultIsAWorkerPerCpuAndAnUnboundedQueue) {
  const Options o = Executor().options();
  EXPECT_EQ(o.core_size, usable_cpus());
  EXPECT_EQ(o.max_size, usable_cpus());
  EXPECT_EQ(o.queue, Queue::unbounded());
  EXPECT_EQ(o.keep_alive, 60s);
  EXPECT_EQ(o.on_saturation, Saturation::abort);
  EXPECT_EQ(o.idle, Idle::adaptive);
}

TEST(Options, DefaultsFollowFromWhatIsGiven) {
  EXPECT_EQ(resolve({.max_size = 1}).core_size, 1U);
  EXPECT_EQ(resolve({.core_size = 9}).max_size, 9U);
  EXPECT_EQ(resolve({.core_size = 0}).max_size, 1U);
  EXPECT_EQ(resolve({}).growth, Growth::threads_first);
  EXPECT_EQ(resolve({.queue = Queue::unbounded()}).growth, Growth::queue_first);
  EXPECT_EQ(resolve({.growth = Growth::queue_first}).growth, Growth::queue_first);
  EXPECT_EQ(Queue::bounded(0), Queue::handoff());
}

TEST(Options, ABadOneIsNamedWithItsValue) {
  constexpr auto minus_five = static_cast<std::size_t>(-5);
  const std::vector<std::pair<Options, std::string>> cases{
      {{.core_size = 0, .max_size = 0}, "max_size is 0"},
      {{.core_size = 5, .max_size = 3}, "max_size is 3, below core_size 5"},
      {{.core_size = minus_five}, "core_size is -5"},
      {{.core_size = unlimited}, "core_size is unlimited"},
      {{.max_size = minus_five}, "max_size is -5"},
      {{.queue = Queue::bounded(minus_five)}, "queue capacity is -5"},
      {{.queue = Queue::priority(0)}, "queue has 0 priority levels"},
      {{.queue = Queue::priority(257)}, "queue has 257 priority levels"},
      {{.keep_alive = -2s}, "keep_alive is -2s"},
      {{.keep_alive = Duration(std::numeric_limits<double>::quiet_NaN())}, "keep_alive is nan"},
      {{.keep_alive = 0s, .core_timeout = true}, "keep_alive is 0s"},
      {{.on_saturation = SaturationPolicy::Handler()}, "on_saturation is an empty callable"},
      {{.stack_size = 100}, "stack_size is 100"},
      {{.nice = 20}, "nice is 20"},
      {{.nice = -21}, "nice is -21"},
#ifndef CREEL_WITH_MOODYCAMEL
      {{.queue = Queue::sharded()}, "built without CREEL_WITH_MOODYCAMEL"},
#endif
  };
  for (const auto& [options, message] : cases) EXPECT_THAT(refusal_of(options), HasSubstr(message));
}

TEST(Options, CreelCpusSetsTheDefaultSizeAndABadOneIsAnError) {
  setenv("CREEL_CPUS", "7", 1);
  EXPECT_EQ(Executor().stats().core_size, 7U);
  setenv("CREEL_CPUS", "many", 1);
  EXPECT_THAT(refusal_of({}), HasSubstr("CREEL_CPUS"));
  unsetenv("CREEL_CPUS");
}

TEST(Stats, PrintsEveryField) {
  EXPECT_EQ(testing::PrintToString(Stats{State::stop, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}),
            "state=stop core_size=1 max_size=2 pool_size=3 largest_pool_size=4 active=5 queued=6 accepted=7 "
            "completed=8 failed=9 dropped=10 caller_ran=11 rejected=12");
}

}  // namespace
}  // namespace creel::test
