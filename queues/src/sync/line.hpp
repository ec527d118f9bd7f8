#pragma once

#include <cstddef>
#include <mutex>

#include <creel/sync/deadline.hpp>
#include <creel/sync/latch.hpp>
#include <creel/sync/platform.hpp>

namespace creel::sync {

/// Threads that wait for their turn, first come first served. Any of them may give up.
class Line {
 public:
  /// One thread's place, from its construction to its destruction.
  class Place {
   public:
    explicit Place(Line& line) noexcept : line_(line) {
      const std::lock_guard lock(line.mutex_);
      ahead_ = std::exchange(line.last_, this);
      if (ahead_ == nullptr) {
        at_front_.open();
      } else {
        ahead_->behind_ = this;
      }
      line.length_.fetch_add(1, relaxed);
    }
    Place(const Place&) = delete;
    Place& operator=(const Place&) = delete;
    ~Place() {
      const std::lock_guard lock(line_.mutex_);
      (behind_ != nullptr ? behind_->ahead_ : line_.last_) = ahead_;
      line_.length_.fetch_sub(1, relaxed);
      if (ahead_ != nullptr) {
        ahead_->behind_ = behind_;
      } else if (behind_ != nullptr) {
        behind_->at_front_.open();
      }
    }

    /// False if the deadline came first.
    [[nodiscard]] bool reach_front(Deadline deadline) noexcept { return at_front_.wait(deadline); }

   private:
    Line& line_;
    Place* ahead_ = nullptr;
    Place* behind_ = nullptr;
    Latch at_front_;
  };

  [[nodiscard]] bool looks_empty() const noexcept { return length_.load(relaxed) == 0; }

 private:
  Mutex mutex_;
  Place* last_ = nullptr;
  Atomic<std::size_t> length_;
};

}  // namespace creel::sync
