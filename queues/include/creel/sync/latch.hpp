#pragma once

#include <cstdint>

#include <creel/sync/deadline.hpp>
#include <creel/sync/platform.hpp>

namespace creel::sync {

/// Opens once. A waiter that has seen it open may destroy it at once.
class Latch {
 public:
  void open() noexcept {
    // Release: publishes the opener's writes to `wait`.
    if (word_.exchange(opened, release) == awaited) futex_wake(&word_);
  }

  /// False if the deadline came first.
  bool wait(Deadline deadline = Deadline::never()) noexcept {
    for (std::uint32_t seen = closed; word_.compare_exchange(seen, awaited, acquire) || seen == awaited;
         seen = closed) {
      if (!futex_wait(word_, awaited, deadline.time())) return false;
    }
    return true;
  }

 private:
  static constexpr std::uint32_t closed = 0;
  static constexpr std::uint32_t awaited = 1;
  static constexpr std::uint32_t opened = 2;

  Atomic<std::uint32_t> word_{closed};
};

}  // namespace creel::sync
