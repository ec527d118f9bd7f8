#pragma once

#include <algorithm>
#include <cstdint>

#include <creel/sync/deadline.hpp>
#include <creel/sync/platform.hpp>

namespace creel::sync {

/// Keeps off all shared memory for about this long.
inline void pause_for(Time time) noexcept {
  for (const Time end = now() + time; now() < end;) cpu_relax();
}

/// Waits after a lost compare-and-swap, so that the winner gets a run of operations on a line in its own
/// cache. The wait doubles while losses follow each other closely, and so stays short among threads that
/// rarely meet.
class Backoff {
 public:
  void lost() noexcept {
    const Time time = now();
    wait_ = time - resumed_ < 2 * wait_ + close ? std::min(2 * wait_, longest) : shortest;
    pause_for(wait_);
    resumed_ = time + wait_;
  }

 private:
  static constexpr Time shortest{100};
  static constexpr Time close{500};
  /// A longer wait speeds up floods of tiny tasks, and adds to the loser's latency.
  static constexpr Time longest{6'400};

  Time wait_ = shortest;
  Time resumed_{};
};

[[gnu::noinline, gnu::cold]] inline void back_off() noexcept { per_thread<Backoff>().lost(); }

/// Decides how long one thread spins before it sleeps, from how its last waits went.
class Spinner {
 public:
  /// About what a sleep and a wake cost. A longer spin catches more work, and burns more CPU when none comes.
  static constexpr Time longest{30'000};

  /// False while spins have been failing, or would hold the CPU that the other side needs.
  [[nodiscard]] bool pays() const noexcept {
    return budget_ > Time::zero() && wakes_from_own_cpu_ < own_cpu_limit;
  }

  /// Polls `done`, every `interval` at most, until it returns true or the spin has gone on for long enough.
  template <class Done>
  [[nodiscard]] bool spin(Done done, Deadline deadline = Deadline::never(), Time interval = {}) {
    if (!pays()) return false;
    if (!poll(done, std::min(deadline, Deadline(now() + budget_)), interval)) return false;
    budget_ = longest;
    return true;
  }

  template <class Done>
  [[nodiscard]] static bool poll(Done done, Deadline deadline, Time interval = {}) {
    do {
      for (int i = interval > Time::zero() ? 1 : polls_per_clock_read; i > 0; --i) {
        if (done()) return true;
        cpu_relax();
      }
      if (interval > Time::zero()) pause_for(interval);
    } while (!deadline.passed());
    return false;
  }

  /// Learns from a wait that began at `since` and ended in a sleep, woken from `waker_cpu`.
  void slept(Time since, std::uint32_t waker_cpu) noexcept {
    wakes_from_own_cpu_ = waker_cpu == current_cpu() ? std::min(wakes_from_own_cpu_ + 1, own_cpu_limit) : 0;
    if (now() - since < 2 * longest) {
      budget_ = longest;
    } else {
      budget_ = budget_ < shortest ? Time::zero() : budget_ / 2;
    }
  }

 private:
  static constexpr Time shortest{2'000};
  static constexpr int own_cpu_limit = 2;
  static constexpr int polls_per_clock_read = 8;

  Time budget_ = longest;
  int wakes_from_own_cpu_ = 0;
};

}  // namespace creel::sync
