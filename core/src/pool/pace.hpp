#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <creel/sync/deadline.hpp>
#include <creel/sync/platform.hpp>

#include "queues/src/sync/spin.hpp"

// When a worker does better to hold back. Nothing here bears on correctness: each delay is short and bounded.

namespace creel::detail {

/// A worker that keeps up with a submitter fights it for every line. After a run of tasks, a pause lets the
/// submitter get ahead.
class Lead {
 public:
  void took_one() noexcept { ++run_; }

  /// For a worker that has found the queue empty.
  template <class Queue>
  void caught_up(const Queue& queue, bool may_spin) noexcept {
    if (std::exchange(run_, 1) < least_run || !may_spin) return;
    sync::pause_for(pause);
    if (++pauses_ < pauses_between_tries) return;
    // Where lines travel slowly one pause is too little, so go on for as long as the tasks pour in.
    std::size_t size = queue.size();
    for (std::size_t before = 0; size >= before + pouring && size < enough;) {
      sync::pause_for(pause);
      before = std::exchange(size, queue.size());
    }
    if (size < enough) pauses_ = 0;
  }

 private:
  static constexpr std::uint32_t least_run = 8;
  /// A longer pause speeds up floods, and slows down small batches.
  static constexpr sync::Time pause{1'500};
  static constexpr std::size_t pouring = 8;  // Tasks in one pause.
  static constexpr std::size_t enough = 512;
  /// Waiting for a batch that ends before it is `enough` was a loss, so it is seldom tried again.
  static constexpr std::uint64_t pauses_between_tries = 64;

  std::uint32_t run_ = 0;
  std::uint64_t pauses_ = 0;
};

/// How fast a pool's tasks have been taken between two looks. Races between the lookers are harmless.
class Flow {
 public:
  /// Whether tasks are so short that one more worker would only get in the way.
  [[nodiscard]] bool torrential(std::uint64_t taken) noexcept {
    const sync::Time time = sync::now();
    const sync::Time span = time - sync::Time(looked_at_.exchange(time.count(), sync::relaxed));
    return static_cast<std::int64_t>(taken - taken_.exchange(taken, sync::relaxed)) > span / tiny_task;
  }

 private:
  static constexpr sync::Time tiny_task{250};

  sync::Atomic<sync::Time::rep> looked_at_;
  sync::Atomic<std::uint64_t> taken_;
};

/// Waking a worker costs the submitter about 10 µs. One whose last sleep was shorter than `restless_sleep`
/// stands by next time, if another is searching: submitters leave it alone, and it looks by itself after
/// `stand_by_time`. A longer time saves more wakes, and lets a task wait longer behind one that turns out
/// long.
inline constexpr sync::Time restless_sleep{60'000};
inline constexpr Duration stand_by_time = std::chrono::microseconds(100);

/// How soon a sleeper looks again for a task that is in another thread's hands.
class Naps {
 public:
  [[nodiscard]] sync::Deadline next() noexcept {
    return sync::Deadline::after(std::exchange(length_, std::min<Duration>(2 * length_, longest)));
  }

 private:
  static constexpr std::chrono::milliseconds longest{1};

  Duration length_ = std::chrono::microseconds(30);
};

}  // namespace creel::detail
