#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "bench/harness/perf_counter.hpp"
#include "bench/harness/sample.hpp"

namespace creel::bench {

/// CPU time so far, in nanoseconds.
[[nodiscard]] double process_cpu_ns();
[[nodiscard]] double thread_cpu_ns();

/// Takes one sample of a workload. Make it before the pool, whose threads then inherit its perf counters.
class Meter {
 public:
  explicit Meter(const Settings& settings);

  /// See Settings::sized.
  [[nodiscard]] std::size_t sized(std::size_t full, std::size_t least = 1) const {
    return settings_.sized(full, least);
  }

  /// Runs `trial` once to warm up, and then as the settings say. A trial calls start() and stop() once each.
  void repeat(const std::function<void()>& trial);
  /// Whether the current trial counts towards the times.
  [[nodiscard]] bool timed() const { return phase_ == Phase::timed; }

  void start();
  void stop(std::uint64_t operations);

  /// Adds a figure, or replaces one that the meter worked out.
  void set(const std::string& name, double value) { figures_[name] = value; }
  /// Complete once repeat() has returned.
  [[nodiscard]] const Figures& figures() const { return figures_; }

 private:
  enum class Phase { warm_up, timed, counted };

  struct Usage {
    double wall_ns = 0;
    double cpu_ns = 0;
    double context_switches = 0;
    double page_faults = 0;
  };

  static Usage usage();

  Settings settings_;
  Phase phase_ = Phase::warm_up;
  std::deque<PerfCounter> counters_;
  std::uint64_t started_ = 0;
  Usage at_start_;
  Usage total_;
  double operations_ = 0;
  std::vector<double> trial_ns_;  // per operation
  Figures figures_;
};

}  // namespace creel::bench
