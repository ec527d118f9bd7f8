#pragma once

#include <algorithm>
#include <cstddef>
#include <queue>
#include <utility>
#include <vector>

#include <creel/duration.hpp>

namespace creel::sizing {

/// Simulated time: events that come due after a delay, or after an amount of computing.
///
/// The threads that compute share the CPUs equally, so they all advance at one rate. `service_` is the CPU
/// time that a thread would have had if it had been computing all along; each thread is done at a fixed value
/// of it, however the rate changes on the way. That makes a step O(log n).
template <class Event>
class Timeline {
 public:
  explicit Timeline(std::size_t cpus) : cpus_(static_cast<double>(cpus)) {}

  [[nodiscard]] Duration now() const { return now_; }
  [[nodiscard]] bool empty() const { return delayed_.empty() && computing_.empty(); }
  /// How many threads are computing.
  [[nodiscard]] std::size_t runnable() const { return computing_.size(); }

  void after_delay(Duration delay, const Event& event) { delayed_.push({now_ + delay, event}); }
  void after_computing(Duration cpu, const Event& event) { computing_.push({service_ + cpu, event}); }

  /// When the next event is due; Duration::max() if there is none.
  [[nodiscard]] Duration next_time() const { return std::min(next_delayed(), next_computed()); }

  /// Moves the clock to a time that is not after `next_time()`.
  void advance_to(Duration time) {
    service_ = computing_.empty() ? Duration::zero() : service_ + (time - now_) / slowdown();
    now_ = time;
  }

  /// Moves the clock to the next event, and takes it. There must be one.
  Event take_next() {
    const Duration delayed = next_delayed();
    const Duration computed = next_computed();
    Heap& heap = computed < delayed ? computing_ : delayed_;
    advance_to(std::min(delayed, computed));
    const Event event = heap.top().event;
    heap.pop();
    return event;
  }

 private:
  struct Pending {
    Duration due;
    Event event;

    bool operator<(const Pending& other) const { return due > other.due; }
  };
  using Heap = std::priority_queue<Pending>;

  [[nodiscard]] double slowdown() const {
    return std::max(1.0, static_cast<double>(computing_.size()) / cpus_);
  }
  [[nodiscard]] Duration next_delayed() const {
    return delayed_.empty() ? Duration::max() : delayed_.top().due;
  }
  [[nodiscard]] Duration next_computed() const {
    if (computing_.empty()) return Duration::max();
    return now_ + std::max(computing_.top().due - service_, Duration::zero()) * slowdown();
  }

  double cpus_;
  Duration now_{};
  Duration service_{};
  Heap delayed_;    // due at a time
  Heap computing_;  // due at a value of service_
};

}  // namespace creel::sizing
