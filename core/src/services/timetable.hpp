#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <creel/detail/alarm.hpp>
#include <creel/detail/pool.hpp>
#include <creel/sync/deadline.hpp>
#include <creel/sync/platform.hpp>
#include <creel/task.hpp>

#include "queues/src/sync/event.hpp"

namespace creel::detail {

/// An alarm's place in the heap. It tells the alarm whenever it moves, so the standard algorithms can move
/// it.
class Booking {
 public:
  Booking(sync::Deadline when, std::uint64_t number, Alarm& booked) noexcept
      : due(when), order(number), alarm(&booked) {
    booked.booking_ = this;
  }
  Booking(Booking&& other) noexcept : due(other.due) { *this = std::move(other); }
  Booking& operator=(Booking&& other) noexcept {
    due = other.due;
    order = other.order;
    alarm = other.alarm;
    if (alarm != nullptr) alarm->booking_ = this;
    return *this;
  }

  /// Puts the earliest on top of a heap.
  friend bool operator<(const Booking& a, const Booking& b) noexcept {
    return a.due != b.due ? a.due > b.due : a.order > b.order;
  }

  sync::Deadline due;
  std::uint64_t order = 0;
  /// Null once cancelled.
  Alarm* alarm = nullptr;
};

/// What a Scheduler, its thread and its tasks share: a heap under a mutex. A cancelled task leaves a gap, and
/// the gaps are swept out once they are most of the heap, so a cancel takes constant time on average.
class Timetable {
 public:
  /// Starts the thread. The caller has one reference, and gives it up with `close`.
  explicit Timetable(std::shared_ptr<Pool> pool);
  Timetable(const Timetable&) = delete;
  Timetable& operator=(const Timetable&) = delete;
  void close() noexcept;

  /// `task` has a future, whose state holds `alarm`. What is left in `task` is the caller's to destroy.
  void add(Task& task, Alarm& alarm, sync::Deadline due);
  /// Called as the alarm is destroyed.
  void remove(Alarm& alarm) noexcept;
  [[nodiscard]] std::size_t pending() const noexcept;

 private:
  using Lock = std::unique_lock<sync::Mutex>;

  ~Timetable();
  static void* thread_main(void* self) noexcept;
  void keep_time() noexcept;
  void hand_over(FutureState* state) noexcept;

  // These need the mutex. Those that are given the lock let go of it to call out; `release` does so for good.
  void release(Lock& lock) noexcept;
  void hand_over_due(Lock& lock, sync::Deadline now) noexcept;
  [[nodiscard]] FutureState* take_last() noexcept;
  void tidy() noexcept;

  const std::shared_ptr<Pool> pool_;
  sync::Event changed_;

  /// Never held while the user's code runs. Guards all below but the thread.
  mutable sync::Mutex mutex_;
  std::vector<Booking> heap_;
  std::size_t gaps_ = 0;
  std::uint64_t added_ = 0;
  /// The Scheduler, the thread, and each alarm that was added.
  std::size_t references_ = 2;
  /// When the thread will next look without being woken.
  sync::Deadline next_look_ = sync::Deadline::past();
  bool closed_ = false;

  sync::Thread thread_;
};

}  // namespace creel::detail
