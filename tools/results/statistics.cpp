#include "tools/results/statistics.hpp"

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>
#include <functional>
#include <limits>
#include <numbers>
#include <numeric>
#include <stdexcept>

namespace creel::results {
namespace {

// Computing in double keeps the results the same on x86-64 and ARM64, whose long doubles differ.
using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

// How surprising it is, as a p-value, that only `few` values lie on one side of the true median and `many`
// on the other.
using SignTest = double (*)(double few, double many);

// The binomial tail.
double fixed_sign_test(double few, double many) { return boost::math::ibeta(many, few + 1, 0.5, InDouble{}); }

// Robbins's method of mixtures. The likelihood ratio of a biased coin to a fair one, averaged over Jeffreys's
// prior on the biases above one half, is a martingale while the coin is fair. By Ville's inequality the
// chance that it ever reaches 1/p is at most p.
double sequential_sign_test(double few, double many) {
  const double a = many + 0.5;
  const double b = few + 0.5;
  const double log_integral = std::lgamma(a) + std::lgamma(b) - std::lgamma(a + b) +
                              std::log(boost::math::ibetac(a, b, 0.5, InDouble{}));
  const double prior_mass = std::numbers::pi / 2;
  return prior_mass * std::exp(-(few + many) * std::numbers::ln2 - log_integral);
}

std::vector<double> sorted(std::span<const double> values) {
  if (values.empty()) throw std::invalid_argument("a median needs at least one value");
  if (std::ranges::any_of(values, [](double value) { return std::isnan(value); })) {
    throw std::invalid_argument("a median cannot rank NaN");
  }
  std::vector<double> ranked(values.begin(), values.end());
  std::ranges::sort(ranked);
  return ranked;
}

double middle(const std::vector<double>& ranked) {
  return std::midpoint(ranked[(ranked.size() - 1) / 2], ranked[ranked.size() / 2]);
}

// The rank, counted from 1 at either end, of the innermost value that bounds the median; 0 if none does.
std::size_t bounding_rank(std::size_t size, double risk, SignTest test) {
  std::size_t rank = 0;
  while (rank < size / 2 && test(static_cast<double>(rank), static_cast<double>(size - rank)) <= risk) ++rank;
  return rank;
}

Estimate estimate(std::span<const double> values, Risk risk, SignTest test) {
  constexpr double unbounded = std::numeric_limits<double>::infinity();
  const std::vector<double> ranked = sorted(values);
  const std::size_t low = bounding_rank(ranked.size(), risk.below, test);
  const std::size_t high = bounding_rank(ranked.size(), risk.above, test);
  return {.median = middle(ranked),
          .low = low == 0 ? -unbounded : ranked[low - 1],
          .high = high == 0 ? unbounded : ranked[ranked.size() - high]};
}

}  // namespace

double median(std::span<const double> values) { return middle(sorted(values)); }

Estimate estimate_median(std::span<const double> values, Risk risk) {
  return estimate(values, risk, fixed_sign_test);
}

Estimate estimate_median_sequentially(std::span<const double> values, Risk risk) {
  return estimate(values, risk, sequential_sign_test);
}

std::vector<double> paired_ratios(std::span<const double> numerators, std::span<const double> denominators) {
  if (numerators.size() != denominators.size()) throw std::invalid_argument("paired samples differ in size");
  std::vector<double> ratios(numerators.size());
  std::ranges::transform(numerators, denominators, ratios.begin(), std::divides{});
  return ratios;
}

}  // namespace creel::results
