#include "tools/scoreboard/scoreboard.hpp"

#include <gmock/gmock.h>

#include "tools/scoreboard/table.hpp"

namespace creel::scoreboard {
namespace {

using results::Benchmark;
using results::Results;
using results::ResultsError;
using testing::HasSubstr;
using testing::Not;
using Counters = std::map<std::string, double>;

Benchmark pool(const std::string& name, const std::vector<double>& times, const Counters& counters = {}) {
  Benchmark benchmark;
  benchmark.name = "flood/1x2/" + name + "/iterations:1/manual_time";
  for (const double time : times) benchmark.runs.push_back({.real_ns = time, .counters = counters});
  return benchmark;
}

std::vector<double> always(double time) { return {time, time, time, time, time, time, time}; }

Results file_of(std::vector<Benchmark> benchmarks) {
  return {{{"creel_bench_format", "1"}}, std::move(benchmarks)};
}

Score only_score(std::vector<Benchmark> benchmarks) {
  const std::vector<Score> scores = score(file_of(std::move(benchmarks)));
  EXPECT_EQ(scores.size(), 1U);
  return scores.at(0);
}

Comparison comparison_of(const Score& score) { return score.comparison.value_or(Comparison{}); }

TEST(Scoreboard, ComparesWithTheBestCppPeerAndNeverTheJdk) {
  const Score found = only_score({pool("creel", always(10)), pool("mutex", always(90)),
                                  pool("tbb", always(50)), pool("jdk_pool", always(20))});
  EXPECT_EQ(found.name.row, "flood/1x2");
  EXPECT_EQ(comparison_of(found).rival, "tbb");
  EXPECT_EQ(comparison_of(found).ratio.median, 5);
  EXPECT_EQ(found.verdict, Verdict::none);
}

TEST(Scoreboard, PairsTheSamplesOfOneRound) {
  const Score found =
      only_score({pool("creel", {10, 30, 10, 30, 10, 30, 10}), pool("tbb", {20, 60, 20, 60, 20, 60, 20})});
  EXPECT_EQ(comparison_of(found).ratio.low, 2);
  EXPECT_EQ(comparison_of(found).ratio.high, 2);
}

TEST(Scoreboard, MissesATargetOnlyWhenTheWholeIntervalIsBelowIt) {
  const auto verdict = [](double target) {
    return only_score({pool("creel", always(10), {{"target:real_time:peers", target}}),
                       pool("tbb", {10, 20, 30, 40, 50, 60, 70})})
        .verdict;
  };
  EXPECT_EQ(verdict(4), Verdict::met);
  EXPECT_EQ(verdict(7), Verdict::unclear);
  EXPECT_EQ(verdict(7.1), Verdict::missed);
  EXPECT_EQ(verdict(0), Verdict::none);
}

TEST(Scoreboard, ATargetNamesItsFigureAndRivals) {
  const Score found =
      only_score({pool("creel", always(1), {{"cpu_ns", 4}, {"target:cpu_ns:asio,jdk_pool", 2}}),
                  pool("tbb", always(1), {{"cpu_ns", 1}}), pool("jdk_pool", always(1), {{"cpu_ns", 12}})});
  EXPECT_EQ(comparison_of(found).rival, "jdk_pool");
  EXPECT_EQ(comparison_of(found).ratio.median, 3);
}

TEST(Scoreboard, ATargetIsNotMetForWantOfAPeer) {
  EXPECT_EQ(only_score({pool("creel", always(1), {{"target:real_time:peers", 2}})}).verdict,
            Verdict::unmeasured);
}

TEST(Scoreboard, HoldsAFigureToItsLimit) {
  const auto verdict = [](double bytes) {
    return only_score({pool("creel", always(1), {{"bytes", bytes}, {"limit:bytes", 80}})}).verdict;
  };
  EXPECT_EQ(verdict(80), Verdict::met);
  EXPECT_EQ(verdict(81), Verdict::missed);
}

TEST(Scoreboard, ShowsAFailedPeerAndDoesNotCompareWithIt) {
  Benchmark failed = pool("tbb", always(50));
  failed.skipped = true;
  failed.reason = "hung";
  const auto scores = score(file_of({pool("creel", always(10)), failed}));
  ASSERT_EQ(scores.size(), 2U);
  EXPECT_FALSE(scores[0].comparison);
  EXPECT_EQ(scores[1].verdict, Verdict::failed);
  EXPECT_EQ(scores[1].error, "hung");
}

TEST(Scoreboard, RefusesOtherResults) {
  Results other = file_of({pool("creel", always(1))});
  other.context["creel_bench_format"] = "2";
  EXPECT_THROW(static_cast<void>(score(other)), ResultsError);
  other.context.clear();
  EXPECT_THROW(static_cast<void>(score(other)), ResultsError);
  EXPECT_THROW(static_cast<void>(split_name("BM_sort")), ResultsError);
  EXPECT_THROW(only_score({pool("creel", always(1), {{"limit:bytes", 80}})}), ResultsError);
}

TEST(ScoreTable, PrintsALosingRowAsMarkdown) {
  const std::string table = score_table(
      file_of({pool("creel", always(200), {{"target:real_time:peers", 5}}), pool("tbb", always(100))}),
      Style::markdown);
  EXPECT_THAT(
      table,
      HasSubstr("| flood/1x2 | creel | ns | 200 | tbb | 100 | 0.500x | 0.500 to 0.500x | 5x | MISSED |"));
  EXPECT_THAT(table, HasSubstr("0 met, 0 unclear, 1 missed"));
}

TEST(ScoreTable, KeepsNamesAsText) {
  const Results results = file_of({pool("creel_<b>|\x1b", always(1))});
  EXPECT_THAT(score_table(results, Style::markdown), HasSubstr(R"(creel_\<b\>\|?)"));
  EXPECT_THAT(score_table(results, Style::plain), Not(HasSubstr("\x1b")));
}

TEST(PoolTable, CallsAMissingCounterUnavailable) {
  EXPECT_THAT(pool_table(file_of({pool("tbb", always(100), {{"cpu_ns", 200}})}), Style::markdown),
              HasSubstr("| flood/1x2 | tbb | 100 | 200 | unavailable |"));
}

}  // namespace
}  // namespace creel::scoreboard
