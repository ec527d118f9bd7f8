#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include "tools/gate/interleave.hpp"
#include "tools/gate/verdict.hpp"

namespace creel::gate {
namespace {

// Pairs whose ratios are spread evenly from `least` to `most`.
Samples ratios_between(double least, double most, int pairs) {
  Samples samples;
  for (int i = 0; i < pairs; ++i) {
    samples.old_ns.push_back(100);
    samples.new_ns.push_back(100 * std::lerp(least, most, i / (pairs - 1.0)));
  }
  return samples;
}

TEST(Judge, SettlesWhenTheIntervalClearsTheThreshold) {
  const std::map<double, Verdict> cases{
      {0.5, Verdict::faster}, {0.99, Verdict::pass}, {1.05, Verdict::pass}, {1.11, Verdict::regression}};
  for (const auto& [ratio, verdict] : cases) {
    const Finding finding = judge(ratios_between(ratio, ratio + 0.02, 7), {}, 1);
    EXPECT_EQ(finding.verdict, verdict) << ratio;
    EXPECT_TRUE(finding.settled);
    EXPECT_NEAR(finding.change.low, ratio - 1, 1e-9);
    EXPECT_NEAR(finding.change.median, ratio - 0.99, 1e-9);
    EXPECT_NEAR(finding.detectable, 0.01 / ratio, 1e-9);
  }
}

TEST(Judge, AnIntervalAcrossTheThresholdIsARegressionOnlyIfSurelySlowerAndProbablyPastIt) {
  const Finding slower = judge(ratios_between(1.05, 1.25, 7), {}, 1);
  EXPECT_EQ(slower.verdict, Verdict::regression);
  EXPECT_FALSE(slower.settled);
  EXPECT_EQ(judge(ratios_between(0.95, 1.35, 7), {}, 1).verdict, Verdict::unclear);
  EXPECT_EQ(judge(ratios_between(1.01, 1.15, 7), {}, 1).verdict, Verdict::unclear);
}

TEST(Judge, MoreBenchmarksNeedMoreEvidenceForAnAlarm) {
  EXPECT_EQ(judge(ratios_between(2, 2, 7), {}, 1).verdict, Verdict::regression);
  EXPECT_EQ(judge(ratios_between(2, 2, 7), {}, 100).verdict, Verdict::unclear);
  EXPECT_EQ(judge(ratios_between(2, 2, 15), {}, 100).verdict, Verdict::regression);
}

TEST(Judge, IgnoresTails) {
  Samples samples = ratios_between(0.99, 1.01, 30);
  std::fill_n(samples.new_ns.begin(), 3, 1e6);
  EXPECT_EQ(judge(samples, {}, 1).verdict, Verdict::pass);
}

// A made-up machine: log-normal noise, rare long stalls, a slow regime that comes and goes, and a second run
// that gains from the first.
struct Machine {
  double noise = 0.05;
  double planted = 1;  // What NEW's time is multiplied by, in benchmark 0.
  std::size_t benchmarks = 5;
  int pair_budget = 200;

  [[nodiscard]] std::vector<Finding> compare(std::uint32_t seed, const Rule& rule = {}) const {
    std::mt19937 random(~seed);
    const auto chance = [&](double p) { return std::bernoulli_distribution(p)(random); };
    bool slow_regime = false;
    bool second = true;
    int pairs = 0;
    const auto measure = [&](std::size_t benchmark, Side side) {
      slow_regime = slow_regime != chance(0.05);
      second = !second;
      const double jitter = std::lognormal_distribution(0.0, noise)(random);
      return jitter * (slow_regime ? 2 : 1) * (chance(0.02) ? 10 : 1) * (second ? 0.98 : 1) *
             (benchmark == 0 && side == Side::new_program ? planted : 1);
    };
    return interleave({benchmarks, measure, [&](double) { return ++pairs <= pair_budget; }, seed}, rule);
  }

  [[nodiscard]] std::map<Verdict, int> verdicts_of_100(const Rule& rule = {}) const {
    std::map<Verdict, int> counts;
    for (std::uint32_t seed = 0; seed < 100; ++seed) ++counts[overall(compare(seed, rule))];
    return counts;
  }
};

TEST(Gate, PassesUnchangedCode) {
  std::map<Verdict, int> counts = Machine{}.verdicts_of_100();
  EXPECT_EQ(counts[Verdict::regression], 0);
  EXPECT_GE(counts[Verdict::pass], 95);
}

TEST(Gate, CatchesATwentyPercentSlowdown) {
  EXPECT_GE(Machine{.planted = 1.2}.verdicts_of_100()[Verdict::regression], 95);
}

// With no margin between "unchanged" and the threshold, only the statistics hold false alarms down.
TEST(Gate, FalseAlarmsStayWithinTheRiskOverAllLooksAndBenchmarks) {
  const Machine machine{.benchmarks = 10, .pair_budget = 300};
  EXPECT_LE(machine.verdicts_of_100({.threshold = 1e-9, .confidence = 0.9})[Verdict::regression], 5);
}

TEST(Gate, OverwhelmingNoiseIsUnclearAndNoPass) {
  const Machine machine{.noise = 1, .planted = 1.2, .pair_budget = 100};
  std::map<Verdict, int> counts = machine.verdicts_of_100();
  EXPECT_EQ(counts[Verdict::pass], 0);
  EXPECT_GE(counts[Verdict::unclear], 90);
}

TEST(Gate, SpendsItsBudgetOnWhatIsUnclear) {
  const std::vector<Finding> findings = Machine{.noise = 0.01, .planted = 1.1}.compare(1);
  for (std::size_t i = 1; i < findings.size(); ++i) EXPECT_GT(findings[0].pairs, 3 * findings[i].pairs);
}

TEST(Gate, ABenchmarkThatNeverRanIsUnclear) {
  const std::vector<Finding> findings = Machine{.pair_budget = 0}.compare(1);
  EXPECT_EQ(overall(findings), Verdict::unclear);
  EXPECT_TRUE(std::isnan(findings.at(4).change.median));
}

TEST(Gate, PairsAreAdjacentAndTheirOrderIsBalancedAndRandom) {
  std::vector<std::pair<std::size_t, Side>> runs;
  const auto measure = [&](std::size_t benchmark, Side side) {
    runs.emplace_back(benchmark, side);
    return 1.0;
  };
  (void)interleave({8, measure, [](double) { return true; }, 1}, {});

  std::map<std::size_t, std::string> orders;
  for (std::size_t i = 0; i < runs.size(); i += 2) {
    ASSERT_EQ(runs[i].first, runs.at(i + 1).first);
    ASSERT_NE(runs[i].second, runs.at(i + 1).second);
    orders[runs[i].first] += runs[i].second == Side::old_program ? 'o' : 'n';
  }
  ASSERT_EQ(orders.size(), 8);
  for (const auto& [benchmark, order] : orders) EXPECT_THAT(order, testing::MatchesRegex("(on|no){5,}[on]?"));
  EXPECT_FALSE(std::ranges::all_of(orders, [&](const auto& entry) { return entry.second == orders[0]; }));
}

}  // namespace
}  // namespace creel::gate
