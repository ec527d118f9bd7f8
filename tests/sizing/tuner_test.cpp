#include <creel/sizing/tuner.hpp>

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

namespace {

using namespace std::chrono_literals;
using namespace creel;
using namespace creel::sizing;

bool meets(Load load, const Goal& goal, const Machine& machine, const Sizes& sizes) {
  return goal.met_by(simulate(load, options_for(sizes), machine, {.speed = goal.headroom}));
}

// Tries every max in turn, each with every capacity until one rejects nothing: larger ones act the same.
std::size_t least_max_of_all(Load load, const Goal& goal, const Machine& machine) {
  for (std::size_t max = 1; max <= goal.max_threads; ++max) {
    for (std::size_t capacity = 0;; ++capacity) {
      const Outcome outcome =
          simulate(load, options_for({max, max, capacity}), machine, {.speed = goal.headroom});
      if (goal.met_by(outcome)) return max;
      if (outcome.rejected == 0) break;
    }
  }
  return 0;
}

TEST(Tuner, FindsWhatAnExhaustiveSearchFinds) {
  const Machine machine{2, 50us, 10us, usual_time_slice};
  std::size_t solved = 0;
  for (std::uint64_t seed = 1; seed <= 36; ++seed) {
    const Duration cpu = 450us * (seed % 4);
    std::vector<Job> load = generate({1000, cpu, 4ms, static_cast<Times>(seed % 3), 400, seed});
    if (seed > 18) {
      for (Job& job : load) job.arrival = 20ms * std::floor(job.arrival / 20ms);  // bursts
    }
    const Goal goal{.p99 = task_times(load).p99 * (1.1 + 0.5 * static_cast<double>(seed % 5)),
                    .max_rejected = seed % 7 < 4 ? 0.001 : 0.05,
                    .max_threads = 40};
    const auto found = tune(load, goal, machine);
    const Sizes* sizes = std::get_if<Sizes>(&found);
    EXPECT_EQ(sizes ? sizes->max : 0, least_max_of_all(load, goal, machine)) << "seed " << seed;
    if (sizes == nullptr) continue;
    ++solved;
    EXPECT_TRUE(meets(load, goal, machine, *sizes));
    EXPECT_TRUE(sizes->capacity == 0 ||
                !meets(load, goal, machine, {sizes->max, sizes->max, sizes->capacity - 1}));
  }
  EXPECT_GE(solved, 20);
}

TEST(Tuner, SaysWhatStandsInTheWay) {
  const auto limit = [](Duration cpu, Duration blocked, const Goal& goal, const Machine& machine) {
    return std::get<Limit>(tune(generate({1000, cpu, blocked, Times::constant, 2000}), goal, machine));
  };
  EXPECT_EQ(limit(0ms, 30ms, {20ms}, {}), Limit::task_times);
  EXPECT_EQ(limit(3ms, 0ms, {20ms}, {.cpus = 2}), Limit::cpus);
  EXPECT_EQ(limit(3ms, 0ms, {.p99 = 1h, .sustained = true}, {.cpus = 2}), Limit::cpus);
  EXPECT_EQ(limit(1ms, 0ms, {1100us}, {.cpus = 2}), Limit::cpus);
  EXPECT_EQ(limit(0ms, 100ms, {.p99 = 110ms, .max_threads = 50}, {}), Limit::max_threads);
  EXPECT_EQ(limit(0ms, 1ms, {1001us}, {.thread_start = 50us, .wake_up = 10us}), Limit::overheads);
}

TEST(Tuner, KeepsThreadsUpWhenStartingThemIsTooSlow) {
  const std::vector<Job> load = generate({1000, 0ms, 4ms, Times::constant, 300});
  const Sizes quick = std::get<Sizes>(tune(load, {5ms}, {}));
  const Sizes slow = std::get<Sizes>(tune(load, {5ms}, {.thread_start = 20ms}));
  EXPECT_EQ(quick.core, std::ceil(demand_of(load).workers()));
  EXPECT_GT(slow.core, quick.core);
}

TEST(Tuner, ReportsProgress) {
  std::vector<double> shares;
  (void)tune(generate({1000, 0ms, 4ms, Times::constant, 300}), {5ms}, {},
             [&](double share) { shares.push_back(share); });
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_THAT(shares, testing::AllOf(testing::SizeIs(testing::Gt(1)), testing::Each(testing::Le(1))));
}

}  // namespace
