#pragma once

#include <cstdint>

#include <creel/sync/deadline.hpp>
#include <creel/sync/platform.hpp>

#include "queues/src/sync/spin.hpp"

namespace creel::sync {

/// Lets threads sleep until a condition holds, at the cost of one load to those who make it hold (an event
/// count). A waiter arms, checks the condition, then waits. The other side changes the condition, then
/// signals. With both sequentially consistent, either the check sees the change or the signal sees the arm.
class Event {
 public:
  enum class Key : std::uint32_t {};

  [[nodiscard]] Key arm() noexcept { return Key{word_.fetch_or(armed_bit, seq_cst) | armed_bit}; }
  [[nodiscard]] bool armed() const noexcept { return (word_.load(seq_cst) & armed_bit) != 0; }

  /// Only for an event's sole waiter: spares the other side a system call.
  void disarm() noexcept { word_.fetch_and(~armed_bit, relaxed); }

  /// Sleeps unless there has been a signal since `arm`. False if the deadline came first.
  bool wait(Key key, Deadline deadline) noexcept {
    const Time since = now();
    const bool woken = futex_wait(word_, static_cast<std::uint32_t>(key), deadline.time());
    per_thread<Spinner>().slept(since, waker_cpu_.load(relaxed));
    return woken;
  }

  /// Whether `holds` came true by the deadline.
  template <class Condition>
  bool await(Condition holds, Deadline deadline = Deadline::never()) {
    while (!holds()) {
      if (deadline.passed()) return false;
      const Key key = arm();
      if (holds()) break;
      wait(key, deadline);
    }
    return true;
  }

  void signal() noexcept {
    std::uint32_t word = word_.load(seq_cst);
    if ((word & armed_bit) == 0) return;
    waker_cpu_.store(current_cpu(), relaxed);
    // Adding one clears the bit and starts a new round. Whoever wins a race to do so does the waking.
    if (word_.compare_exchange(word, word + 1, relaxed)) futex_wake(&word_);
  }

 private:
  static constexpr std::uint32_t armed_bit = 1;

  Atomic<std::uint32_t> word_;
  Atomic<std::uint32_t> waker_cpu_;
};

}  // namespace creel::sync
