#include "tools/results/statistics.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <random>

namespace creel::results {
namespace {

std::vector<double> one_to(std::size_t last) {
  std::vector<double> values(last);
  std::iota(values.rbegin(), values.rend(), 1);
  return values;
}

TEST(Statistics, MedianOfOddAndEvenSamples) {
  EXPECT_EQ(median(std::vector<double>{9, 1, 4}), 4);
  EXPECT_EQ(median(std::vector<double>{1e9, 1, 4, 2}), 3);
}

TEST(Statistics, RefusesWhatCannotBeRankedOrPaired) {
  EXPECT_THROW((void)median({}), std::invalid_argument);
  EXPECT_THROW((void)estimate_median(std::vector<double>{1, NAN}), std::invalid_argument);
  EXPECT_THROW((void)paired_ratios(one_to(2), one_to(3)), std::invalid_argument);
}

TEST(Statistics, PairsByIndex) {
  EXPECT_EQ(paired_ratios(std::vector<double>{6, 1}, std::vector<double>{3, 4}),
            (std::vector<double>{2, 0.25}));
}

TEST(Statistics, FixedIntervalHasTheBinomialRanks) {
  for (const auto& [size, rank] : {std::pair{6U, 1U}, {9U, 2U}, {20U, 6U}, {100U, 40U}}) {
    const Estimate estimate = estimate_median(one_to(size));
    EXPECT_EQ(estimate.low, rank);
    EXPECT_EQ(estimate.high, size + 1 - rank);
  }
}

TEST(Statistics, TooFewValuesLeaveTheIntervalUnbounded) {
  EXPECT_EQ(estimate_median(one_to(5)).low, -INFINITY);
  EXPECT_EQ(estimate_median_sequentially(one_to(6)).high, INFINITY);
  EXPECT_EQ(estimate_median_sequentially(one_to(7)).high, 7);
}

TEST(Statistics, EachEndHasItsOwnRisk) {
  const Estimate estimate = estimate_median_sequentially(one_to(7), {.below = 0.001, .above = 0.025});
  EXPECT_EQ(estimate.low, -INFINITY);
  EXPECT_EQ(estimate.high, 7);
}

TEST(Statistics, LargeSamplesDoNotOverflow) {
  const Estimate estimate = estimate_median_sequentially(one_to(5001));
  EXPECT_NEAR(estimate.low, 2390, 30);
  EXPECT_NEAR(estimate.high, 2612, 30);
}

// The share of growing samples whose interval misses the true median at some size.
double share_ever_wrong(Estimate (*estimator)(std::span<const double>, Risk)) {
  constexpr int trials = 200;
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat.
  std::cauchy_distribution<double> noise;
  int wrong = 0;
  for (int trial = 0; trial < trials; ++trial) {
    std::vector<double> values;
    bool missed = false;
    while (!missed && values.size() < 60) {
      values.push_back(noise(random));
      const Estimate estimate = estimator(values, {});
      missed = estimate.low > 0 || estimate.high < 0;
    }
    wrong += missed ? 1 : 0;
  }
  return static_cast<double>(wrong) / trials;
}

TEST(Statistics, OnlyTheSequentialIntervalSurvivesRepeatedLooks) {
  EXPECT_LE(share_ever_wrong(estimate_median_sequentially), 0.05);
  EXPECT_GT(share_ever_wrong(estimate_median), 0.1);
}

}  // namespace
}  // namespace creel::results
