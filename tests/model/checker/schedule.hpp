#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>

#include "checker/machine.hpp"
#include "checker/relacy.hpp"

namespace creel::model {

/// The choices of one run. Each run has habits of its own, since no one rate of preemption or of stale reads
/// finds all faults.
class Dice {
 public:
  explicit Dice(std::uint64_t seed = 0) noexcept : state_(mix(seed)) {}

  [[nodiscard]] std::uint32_t below(std::uint32_t limit) noexcept {
    return static_cast<std::uint32_t>((mix(++state_) >> 32) * limit >> 32);
  }

  /// A few places in the code are slippery for the whole run, so that a window of one instruction is hit as
  /// often in a long model as in a short one.
  [[nodiscard]] bool preempts(std::uint64_t place) noexcept {
    return below(mix(salt_ + place) % slippery_one_in_ == 0 ? 2 : preempt_one_in_) == 0;
  }
  [[nodiscard]] bool reads_stale() noexcept { return below(8) < stale_eighths_; }

 private:
  // The output function of Vigna's SplitMix64.
  static std::uint64_t mix(std::uint64_t x) noexcept {
    x *= 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
  }

  std::uint64_t state_;
  std::uint64_t salt_ = mix(++state_);
  std::uint32_t preempt_one_in_ = 2U << below(8);
  std::uint32_t slippery_one_in_ = 8U << below(3);
  std::uint32_t stale_eighths_ = 1 + 3 * below(3);
};

inline Dice dice;

/// Runs the first thread in a line that can run, until it is preempted and loses its place. So a thread may
/// stand still for hundreds of steps, which under Relacy's own random scheduler it almost never does. The
/// idea is that of PCT (Burckhardt and others, 2010). The names are those that Relacy calls.
class Schedule : public rl::scheduler<Schedule, rl::scheduler_thread_info, most_threads> {
 public:
  struct task_t {};  // NOLINT(readability-identifier-naming)

  using scheduler::scheduler;

  rl::thread_id_t iteration_begin_impl() {
    dice = Dice(iter_);
    std::iota(line_.begin(), line_.end(), 0);
    for (std::uint32_t i = 1; i < most_threads; ++i) std::swap(line_[i], line_[dice.below(i + 1)]);
    return 0;
  }
  [[nodiscard]] bool iteration_end_impl() const { return iter_ == params_.iteration_count; }
  [[nodiscard]] rl::iteration_t iteration_count_impl() const { return params_.iteration_count; }

  rl::thread_id_t schedule_impl(rl::unpark_reason& reason, unsigned yields) {
    if (yields != 0) {
      auto* const place = std::ranges::find(line_, thread_->index_);
      std::rotate(place, place + 1, line_.end());
      // One that blocks may come back ahead of its waker.
      if (!runs(thread_->index_) || dice.below(4) == 0)
        std::rotate(line_.begin() + dice.below(most_threads), line_.end() - 1, line_.end());
    }
    const int next = *std::ranges::find_if(line_, [this](int id) { return runs(id) || may_time_out(id); });
    reason = runs(next) ? rl::unpark_reason_normal : rl::unpark_reason_timeout;
    if (!runs(next)) unpark_thread(next);
    return next;
  }

  static unsigned rand_impl(unsigned limit, rl::sched_type type) {
    return type == rl::sched_type_atomic_load ? static_cast<unsigned>(dice.reads_stale()) : dice.below(limit);
  }

  void get_state_impl(std::ostream& /*out*/) {}
  void set_state_impl(std::istream& /*in*/) {}
  void on_thread_block(rl::thread_id_t /*thread*/, bool /*yield*/) {}

 private:
  [[nodiscard]] bool runs(int id) const { return threads_[id].state_ == rl::thread_state_running; }
  [[nodiscard]] bool may_time_out(int id) const {
    return std::count(timed_threads_, timed_threads_ + timed_thread_count_, &threads_[id]) != 0;
  }

  std::array<int, most_threads> line_{};
};

}  // namespace creel::model
