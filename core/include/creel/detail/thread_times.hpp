#pragma once

#include <cstdint>

#include <creel/duration.hpp>

namespace creel::detail {

/// The CPU time that the calling thread has used.
[[nodiscard]] Duration thread_cpu_time() noexcept;

/// Where the calling thread's time has gone. Only the difference of two readings means something.
struct ThreadTimes {
  Duration wall{};
  Duration cpu{};
  Duration runnable{};      ///< Spent waiting for a CPU. It stays 0 where the kernel does not tell.
  std::int64_t sleeps = 0;  ///< How often the thread gave up its CPU to wait for something.

  /// A reading for the calling thread.
  [[nodiscard]] static ThreadTimes now() noexcept;
  /// Whether the kernel tells how long threads wait for a CPU.
  [[nodiscard]] static bool sees_runnable() noexcept;

  /// Of a difference: the time asleep. Without a sleep there is none, whatever a hypervisor took.
  [[nodiscard]] Duration blocked() const noexcept {
    return sleeps > 0 && wall > cpu + runnable ? wall - cpu - runnable : Duration::zero();
  }

  void operator+=(const ThreadTimes& more) noexcept {
    *this = {wall + more.wall, cpu + more.cpu, runnable + more.runnable, sleeps + more.sleeps};
  }
  friend ThreadTimes operator-(const ThreadTimes& a, const ThreadTimes& b) noexcept {
    return {a.wall - b.wall, a.cpu - b.cpu, a.runnable - b.runnable, a.sleeps - b.sleeps};
  }
};

}  // namespace creel::detail
