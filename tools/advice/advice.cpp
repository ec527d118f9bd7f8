#include "tools/advice/advice.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <creel/sizing/replay.hpp>

namespace creel::advice {
namespace {

using namespace sizing;

// The part of the progress bar that the search takes.
constexpr double search_share = 0.85;

double share(std::size_t part, std::size_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

SizePoint with_max(Load load, const Advice& advice, const Sizes& chosen, std::size_t max) {
  const Options options = options_for({std::min(chosen.core, max), max, chosen.capacity});
  return {max, simulate(load, options, advice.machine),
          simulate(load, options, advice.machine, {.speed = advice.goal.headroom})};
}

Recommendation recommend(Load load, const Advice& advice, const Sizes& sizes, const Progress& on_progress) {
  Recommendation result{sizes, {}};
  const std::set<double> speeds{0.5, 0.75, 1, advice.goal.headroom, 1.5, 2};
  for (const double speed : speeds) {
    on_progress(search_share + (1 - search_share) * share(result.by_load.size(), speeds.size()));
    result.by_load.push_back({speed, simulate(load, options_for(sizes), advice.machine, {.speed = speed})});
    if (speed == 1) result.predicted = result.by_load.back().outcome;
  }
  if (sizes.max > 1) result.one_fewer = with_max(load, advice, sizes, sizes.max - 1);
  return result;
}

}  // namespace

Advice advise(Load load, const Goal& goal, const Machine& machine, const Progress& on_progress) {
  const auto found = tune(load, goal, machine, [&](double done) { on_progress(search_share * done); });
  Advice advice{demand_of(load), task_times(load), machine, goal, {}};
  if (const auto* sizes = std::get_if<Sizes>(&found)) {
    advice.answer = recommend(load, advice, *sizes, on_progress);
  } else {
    advice.answer = std::get<Limit>(found);
  }
  return advice;
}

Verification verify(Load load, const Sizes& chosen, const Machine& here, Duration length,
                    const Progress& on_progress) {
  const Load start(load.begin(), std::ranges::upper_bound(load, length, {}, &Job::arrival));
  const Options options = options_for(chosen);
  return {demand_of(start), here.cpus, simulate(start, options, here), replay(start, options, on_progress)};
}

std::vector<SizePoint> vary_max(Load load, const Advice& advice, const Sizes& chosen,
                                const Progress& on_progress) {
  std::set<std::size_t> sizes{chosen.max + 1, chosen.max + 2};
  for (const double factor : {0.5, 0.65, 0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 2.0}) {
    sizes.insert(static_cast<std::size_t>(std::round(factor * static_cast<double>(chosen.max))));
  }
  std::vector<SizePoint> points;
  for (const std::size_t max : sizes) {
    on_progress(share(points.size(), sizes.size()));
    points.push_back(with_max(load, advice, chosen, max));
  }
  return points;
}

}  // namespace creel::advice
