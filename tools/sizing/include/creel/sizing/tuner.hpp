#pragma once

#include <cstddef>
#include <functional>
#include <variant>

#include <creel/options.hpp>
#include <creel/sizing/simulator.hpp>

namespace creel::sizing {

/// What a pool must achieve.
struct Goal {
  Duration p99{};                  ///< The limit on latency, from arrival to finish.
  double max_rejected = 0.001;     ///< The limit on the share of tasks that are rejected.
  double headroom = 1.3;           ///< The limits hold with arrivals this many times as fast.
  std::size_t max_threads = 1024;  ///< The largest max size to consider.
  /// The load is a sample of one that goes on, so the pool must also keep up with it on average.
  bool sustained = false;

  /// Whether the outcome is within `p99` and `max_rejected`. The caller applies `headroom`.
  [[nodiscard]] bool met_by(const Outcome& outcome) const {
    return outcome.latency.p99 <= p99 && outcome.rejected_share() <= max_rejected;
  }
};

/// A pool's core size, max size and queue capacity. A capacity of 0 is a handoff.
struct Sizes {
  std::size_t core = 0;
  std::size_t max = 0;
  std::size_t capacity = 0;
};

/// The kind of pool that the tuner sizes: bounded, prestarted, growing threads first, rejecting when full.
[[nodiscard]] Options options_for(const Sizes& sizes);

/// Why no pool meets a goal.
enum class Limit {
  task_times,   ///< The tasks' own times exceed the latency limit.
  cpus,         ///< The machine has too few CPUs.
  max_threads,  ///< It takes more workers than the goal allows.
  overheads,    ///< Waking or starting a worker uses up the slack.
};

/// The cheapest sizes that meet the goal in simulation: the least max, then the least capacity, then the
/// least core that covers the workers that are busy on average. Or else what stands in the way. `on_progress`
/// is given an estimate from 0 to 1. Bad input is std::invalid_argument.
[[nodiscard]] std::variant<Sizes, Limit> tune(Load load, const Goal& goal, const Machine& machine,
                                              const std::function<void(double)>& on_progress = {});

/// The tasks' own times, CPU and blocked together: the latencies that no pool can beat.
[[nodiscard]] Distribution task_times(Load load);

}  // namespace creel::sizing
