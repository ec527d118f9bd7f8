#pragma once

#include <cstddef>
#include <functional>

#include <creel/options.hpp>
#include <creel/sizing/load.hpp>
#include <creel/sizing/outcome.hpp>
#include <creel/stats.hpp>

namespace creel::sizing {

/// The machine that a simulated pool has to itself.
struct Machine {
  std::size_t cpus = 1;
  Duration thread_start{};  ///< From a submit that starts a worker to the start of its task.
  Duration wake_up{};       ///< From a submit that finds an idle worker to the start of its task.
  /// Of the kernel's scheduler. With 0, threads share the CPUs perfectly and never wait for a turn.
  Duration time_slice{};
};

/// Linux's time slice on two CPUs.
inline constexpr Duration usual_time_slice = std::chrono::microseconds(1400);

/// Throws std::invalid_argument if the machine has no CPU, or a cost outside 0 to `max_time`.
void check(const Machine& machine);

/// As creel::resolve, but the default core size is that machine's CPUs.
[[nodiscard]] Options resolve(Options options, const Machine& machine);

/// How a load reaches the pool.
struct Arrivals {
  /// 2 halves every gap between arrivals.
  double speed = 1;
  /// One submitter keeps the gaps, so a blocked or caller-run submit delays the later ones. Otherwise each
  /// task comes on time, from a submitter of its own.
  bool closed_loop = false;
  /// Is given the time and the pool's stats just before each submit.
  std::function<void(Duration, const Stats&)> before_submit{};
};

/// Predicts what a pool with these options does with the load; the same input gives the same outcome. Every
/// queue is taken as FIFO, and a custom saturation handler as `discard`. Bad input is std::invalid_argument.
/// docs/tuning.md describes the model.
[[nodiscard]] Outcome simulate(Load load, const Options& options, const Machine& machine,
                               const Arrivals& arrivals = {});

}  // namespace creel::sizing
