#include "tools/gate/interleave.hpp"

#include <algorithm>
#include <numeric>
#include <random>

namespace creel::gate {
namespace {

struct Series {
  Samples samples;
  bool old_first = false;
};

void take_pair(const Experiment& experiment, std::size_t benchmark, Series& series, std::mt19937& random) {
  Samples& samples = series.samples;
  series.old_first =
      samples.old_ns.size() % 2 == 0 ? std::bernoulli_distribution()(random) : !series.old_first;
  if (series.old_first) samples.old_ns.push_back(experiment.measure(benchmark, Side::old_program));
  samples.new_ns.push_back(experiment.measure(benchmark, Side::new_program));
  if (!series.old_first) samples.old_ns.push_back(experiment.measure(benchmark, Side::old_program));
}

}  // namespace

std::vector<Finding> interleave(const Experiment& experiment, const Rule& rule) {
  const std::size_t count = experiment.benchmarks;
  std::mt19937 random(experiment.seed);
  std::vector<Series> series(count);
  std::vector<Finding> findings(count, judge({}, rule, count));
  std::vector<std::size_t> open(count);
  std::iota(open.begin(), open.end(), 0);

  while (!open.empty()) {
    std::ranges::shuffle(open, random);
    for (const std::size_t benchmark : open) {
      const double settled = 1 - static_cast<double>(open.size()) / static_cast<double>(count);
      if (!experiment.may_continue(settled)) return findings;
      take_pair(experiment, benchmark, series[benchmark], random);
      findings[benchmark] = judge(series[benchmark].samples, rule, count);
    }
    std::erase_if(open, [&](std::size_t benchmark) { return findings[benchmark].settled; });
  }
  return findings;
}

}  // namespace creel::gate
