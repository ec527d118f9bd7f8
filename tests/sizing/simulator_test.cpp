#include <creel/sizing/simulator.hpp>

#include <gmock/gmock.h>

#include <array>

#include <creel/sizing/trace.hpp>

namespace {

using namespace std::chrono_literals;
using namespace creel;
using namespace creel::sizing;

std::vector<Job> sleepers(std::size_t count, Duration gap, Duration blocked) {
  std::vector<Job> jobs(count);
  for (std::size_t i = 0; i < count; ++i) jobs[i] = {gap * i, {}, blocked};
  return jobs;
}

// The share of arrivals that find all servers busy and leave, at this offered load.
double erlang_b(std::size_t servers, double offered) {
  double blocking = 1;
  for (std::size_t k = 1; k <= servers; ++k) {
    blocking = offered * blocking / (static_cast<double>(k) + offered * blocking);
  }
  return blocking;
}

// The mean wait in an M/M/c queue, in mean service times.
double erlang_c_wait(std::size_t servers, double offered) {
  const double b = erlang_b(servers, offered);
  const auto c = static_cast<double>(servers);
  return c * b / (c - offered * (1 - b)) / (c - offered);
}

TEST(Simulator, ReproducesTheCallerRunsScenario) {
  using Row = std::array<std::uint64_t, 5>;  // seconds, accepted, completed, active, queued
  std::vector<Row> rows;
  const auto note = [&](Duration time, const Stats& s) {
    rows.push_back({static_cast<std::uint64_t>(time / 1s), s.accepted, s.completed, s.active, s.queued});
  };
  const Outcome outcome = simulate(
      read_trace(FIXTURES "/slow-tasks.csv").jobs,
      {.core_size = 2, .max_size = 4, .queue = Queue::bounded(5), .on_saturation = Saturation::caller_runs},
      {}, {.closed_loop = true, .before_submit = note});
  EXPECT_EQ(outcome.accepted, 13);
  EXPECT_EQ(outcome.caller_ran, 2);
  const std::vector<Row> expected{{0, 0, 0, 0, 0},   {1, 1, 0, 1, 0},   {2, 2, 0, 2, 0},  {3, 3, 0, 2, 1},
                                  {4, 4, 0, 2, 2},   {5, 5, 0, 2, 3},   {6, 6, 0, 2, 4},  {7, 7, 0, 2, 5},
                                  {8, 8, 0, 3, 5},   {9, 9, 0, 4, 5},   {30, 9, 4, 4, 1}, {31, 10, 4, 4, 2},
                                  {32, 11, 4, 4, 3}, {33, 12, 4, 4, 4}, {34, 13, 4, 4, 5}};
  EXPECT_EQ(rows, expected);
}

// Prints the errors that docs/tuning.md quotes.
TEST(Simulator, AgreesWithErlang) {
  for (const std::size_t workers : {1U, 4U, 8U}) {
    for (const double utilisation : {0.5, 0.65, 0.8}) {
      const double offered = utilisation * static_cast<double>(workers);
      const std::vector<Job> load = generate({.rate = 1000 * offered, .blocked = 1ms, .tasks = 1'000'000});
      const Outcome queued = simulate(load, {.core_size = workers}, {});
      const Outcome handoff = simulate(load, {.core_size = workers, .queue = Queue::handoff()}, {});
      const double wait = queued.wait.mean / 1ms / erlang_c_wait(workers, offered);
      const double rejected = handoff.rejected_share() / erlang_b(workers, offered);
      EXPECT_NEAR(wait, 1, 0.05);
      EXPECT_NEAR(rejected, 1, 0.05);
      std::printf("%zu workers at %.2f: %.3f of Erlang C, %.3f of Erlang B\n", workers, utilisation, wait,
                  rejected);
    }
  }
}

TEST(Simulator, SharesCpusAmongRunnableWorkers) {
  const std::vector<Job> load{{0ms, 10ms, 0ms}, {0ms, 10ms, 0ms}, {0ms, 30ms, 1ms}, {0ms, 0ms, 5ms}};
  const Outcome one = simulate(load, {.core_size = 4}, {.cpus = 1});
  EXPECT_EQ(one.latency, (Distribution{29ms, 30ms, 51ms, 51ms}));
  const Outcome two = simulate(load, {.core_size = 4}, {.cpus = 2});
  EXPECT_EQ(two.latency, (Distribution{17750us, 15ms, 36ms, 36ms}));
}

TEST(Simulator, ChargesOnlyThreadsThatFindEveryCpuBusy) {
  const Machine machine{.cpus = 2, .time_slice = 1ms};
  const std::vector<Job> load{{0ms, 10ms, 0ms}, {1ms, 10ms, 0ms}, {2ms, 1ms, 0ms}};
  EXPECT_EQ(simulate(load, {.core_size = 2}, machine), simulate(load, {.core_size = 2}, {.cpus = 2}));
  const Outcome contended = simulate(load, {.core_size = 3}, machine);
  EXPECT_EQ(contended.wait.max, 500us);
  EXPECT_GT(contended.latency.max, simulate(load, {.core_size = 3}, {.cpus = 2}).latency.max);
}

TEST(Simulator, AppliesEachSaturationPolicy) {
  const auto run = [](Saturation policy, bool closed_loop = false) {
    return simulate(sleepers(4, 1ms, 10ms),
                    {.core_size = 1, .queue = Queue::bounded(1), .on_saturation = policy}, {},
                    {.closed_loop = closed_loop});
  };
  EXPECT_EQ(run(Saturation::abort).rejected, 2);
  EXPECT_EQ(run(Saturation::abort).latency.max, 19ms);
  EXPECT_EQ(run(Saturation::discard), run(Saturation::abort));
  EXPECT_EQ(run(Saturation::discard_oldest).dropped, 2);
  EXPECT_EQ(run(Saturation::discard_oldest).latency.max, 17ms);
  EXPECT_EQ(run(Saturation::caller_runs).caller_ran, 2);
  EXPECT_EQ(run(Saturation::caller_runs, true).caller_ran, 1);
  EXPECT_EQ(run(Saturation::block).accepted, 4);
  EXPECT_EQ(run(Saturation::block).latency.max, 37ms);
  EXPECT_EQ(run(Saturation::block, true).latency.max, 29ms);  // the last task is submitted at 11 ms
}

TEST(Simulator, GrowsInEitherOrder) {
  Options options{.core_size = 3, .max_size = 7, .queue = Queue::bounded(5)};
  EXPECT_EQ(simulate(sleepers(8, 0s, 1s), options, {}).largest_pool_size, 3);
  EXPECT_EQ(simulate(sleepers(20, 0s, 1s), options, {}).accepted, 12);
  options.growth = Growth::threads_first;
  EXPECT_EQ(simulate(sleepers(8, 0s, 1s), options, {}).largest_pool_size, 7);
}

TEST(Simulator, PaysForThreadsThatRetired) {
  const Machine machine{.thread_start = 100us, .wake_up = 10us};
  const std::vector<Job> load = sleepers(2, 1s, 1ms);
  EXPECT_EQ(simulate(load, {.core_size = 0, .keep_alive = 2s}, machine).wait.mean, 55us);
  EXPECT_EQ(simulate(load, {.core_size = 0, .keep_alive = 500ms}, machine).wait.mean, 100us);
  EXPECT_EQ(simulate(load, {.keep_alive = 500ms, .prestart = true}, machine).wait.mean, 10us);
  EXPECT_EQ(simulate(load, {.keep_alive = 500ms, .core_timeout = true, .prestart = true}, machine).wait.mean,
            55us);
}

TEST(Simulator, RefusesBadInput) {
  EXPECT_THROW((void)simulate({}, {}, {}), std::invalid_argument);
  EXPECT_THROW((void)simulate(sleepers(2, 1s, -1s), {}, {}), std::invalid_argument);
  EXPECT_THROW((void)simulate(sleepers(2, 1s, 1s), {}, {.cpus = 0}), std::invalid_argument);
  EXPECT_THROW((void)simulate(sleepers(2, 1s, 1s), {}, {}, {.speed = 0}), std::invalid_argument);
}

TEST(GeneratedLoad, FollowsItsSeedAndItsMeans) {
  for (const Times times : {Times::exponential, Times::constant, Times::lognormal}) {
    SyntheticLoad description{.rate = 500, .cpu = 1ms, .blocked = 3ms, .times = times, .tasks = 100'000};
    const std::vector<Job> load = generate(description);
    EXPECT_NEAR(demand_of(load).cpus(), 0.5, 0.01);
    EXPECT_NEAR(demand_of(load).workers(), 2, 0.04);
    EXPECT_TRUE(load == generate(description));
    ++description.seed;
    EXPECT_FALSE(load == generate(description));
  }
}

}  // namespace
