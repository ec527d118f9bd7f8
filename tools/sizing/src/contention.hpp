#pragma once

#include <algorithm>
#include <cstddef>

#include <creel/sizing/simulator.hpp>

namespace creel::sizing {

/// Where Linux falls short of sharing CPUs perfectly, for a thread that becomes runnable while `rivals`
/// others compute. The constants are fitted to real pools; docs/tuning.md says how well.
class Contention {
 public:
  Contention(const Machine& machine, Duration mean_cpu)
      : cpus_(machine.cpus),
        turn_(std::min(machine.time_slice / 2, mean_cpu)),
        longest_imbalance_(machine.cpus > 1 ? machine.time_slice / 4 : Duration::zero()) {}

  /// The wait for another thread's slice, or its task, to end.
  [[nodiscard]] Duration wait_for_turn(std::size_t rivals) const {
    return rivals < cpus_ ? Duration::zero() : turn_;
  }

  /// The CPU time that goes unused because the thread joins one CPU's queue, and another CPU runs dry before
  /// the kernel evens them out. That grows rare once every queue is long.
  [[nodiscard]] Duration lost_to_imbalance(std::size_t rivals, Duration cpu) const {
    if (rivals < cpus_) return Duration::zero();
    const double queue_length = static_cast<double>(rivals) / static_cast<double>(cpus_);
    return std::min(cpu * lost_share, longest_imbalance_) * std::min(1.0, long_queue / queue_length);
  }

 private:
  static constexpr double lost_share = 0.125;
  static constexpr double long_queue = 3;

  std::size_t cpus_;
  Duration turn_;
  Duration longest_imbalance_;
};

}  // namespace creel::sizing
