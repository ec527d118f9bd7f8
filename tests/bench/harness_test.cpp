#include <csignal>
#include <numeric>
#include <stdexcept>
#include <thread>
#include <vector>

#include <gmock/gmock.h>
#include <unistd.h>

#include "bench/harness/child.hpp"
#include "bench/harness/cpus.hpp"
#include "bench/harness/cycle_clock.hpp"
#include "bench/harness/meter.hpp"
#include "bench/harness/quantile.hpp"
#include "bench/harness/tally.hpp"

namespace creel::bench {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

std::string failure_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "no failure";
}

std::string failure_of_sample(const std::function<Figures()>& measure) {
  return failure_of([&] { static_cast<void>(isolated(measure)); });
}

TEST(Quantile, IsAValueThatWasSeen) {
  std::vector<double> values(1000);
  std::iota(values.rbegin(), values.rend(), 1);
  EXPECT_EQ(quantile(values, 0), 1);
  EXPECT_EQ(quantile(values, 500), 500);
  EXPECT_EQ(quantile(values, 999), 999);
  EXPECT_EQ(quantile(values, 1000), 1000);
  values = {3, 1, 2};
  EXPECT_EQ(quantile(values, 500), 2);
  EXPECT_EQ(quantile(values, 990), 3);
  EXPECT_THROW(static_cast<void>(quantile({}, 500)), std::invalid_argument);
}

TEST(Tally, AddsUpTheThreadsAndIgnoresEarlierTasks) {
  sign_off(99);
  const Tally tally;
  sign_off(0);
  const std::jthread other([] {
    sign_off(1);
    sign_off(2);
  });
  tally.await(Completions::of_first(3));
  EXPECT_EQ(tally.so_far().id_sum, 3U);
}

TEST(Tally, NoticesOneTaskLostAndAnotherRunTwice) {
  const Tally tally;
  for (const unsigned id : {0U, 1U, 1U}) sign_off(id);
  EXPECT_THAT(failure_of([&] { tally.await(Completions::of_first(3)); }), HasSubstr("exactly once"));
}

TEST(Isolated, ReturnsFiguresExactlyAndLeavesNoTrace) {
  int changed = 0;
  const Figures figures = isolated([&] { return Figures{{"third", 1.0 / 3}, {"changed", ++changed}}; });
  EXPECT_EQ(figures, (Figures{{"third", 1.0 / 3}, {"changed", 1}}));
  EXPECT_EQ(changed, 0);
}

TEST(Isolated, NamesTheCauseOfAFailure) {
  EXPECT_EQ(failure_of_sample([]() -> Figures { throw std::logic_error("lost a task"); }), "lost a task");
  EXPECT_THAT(failure_of_sample([]() -> Figures { _exit(7); }), HasSubstr("status 7"));
  EXPECT_THAT(failure_of_sample([] { return Figures{{"alive", raise(SIGKILL)}}; }), HasSubstr("Killed"));
}

TEST(Child, ThatStaysSilentHasHung) {
  Child child([](int) { pause(); });
  EXPECT_THAT(failure_of([&] { static_cast<void>(child.read_line(0s)); }), HasSubstr("hung"));
}

TEST(Meter, CountsNeitherTheWarmUpNorTheTrialUnderPerfCounters) {
  Meter meter({.perf_counters = true});
  std::vector<bool> timed;
  meter.repeat([&] {
    timed.push_back(meter.timed());
    meter.start();
    meter.stop(10);
  });
  EXPECT_THAT(timed, testing::ElementsAre(false, true, false));
  EXPECT_EQ(meter.figures().at("operations"), 10);
  for (const PerfEvent& event : reported_events) {
    if (PerfCounter(event).scope() == "unavailable") {
      EXPECT_FALSE(meter.figures().contains(std::string(event.name))) << event.name;
    }
  }
}

TEST(CycleClock, MovesForwardAndGivesNoNegativeTime) {
  const auto before = ticks();
  std::this_thread::sleep_for(1ms);
  const auto after = ticks();
  EXPECT_GT(ns_between(before, after), 0);
  EXPECT_EQ(ns_between(after, before), 0);
}

TEST(LineRoundTrip, NeedsTwoCpus) {
  std::jthread([] {
    const auto cpus = allowed_cpus();
    EXPECT_EQ(line_round_trip_ns().has_value(), cpus.size() > 1);
    confine_to(std::span(cpus).last(1));
    EXPECT_THAT(allowed_cpus(), testing::ElementsAre(cpus.back()));
    EXPECT_FALSE(line_round_trip_ns());
  }).join();
}

}  // namespace
}  // namespace creel::bench
