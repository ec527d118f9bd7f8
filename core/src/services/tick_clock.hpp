#pragma once

#include <cstdint>

#include <creel/sync/platform.hpp>

namespace creel::detail {

/// The cheapest clock that all CPUs agree on: the processor's counter if the kernel keeps time by it, which
/// costs under half as much to read, and otherwise the monotonic clock.
class TickClock {
 public:
  using Ticks = std::int64_t;

  /// The first in a process takes a quarter of a millisecond, to measure the counter's rate.
  TickClock() noexcept;

  [[nodiscard]] Ticks now() const noexcept { return by_counter() ? counter() : sync::now().count(); }
  [[nodiscard]] sync::Time between(Ticks earlier, Ticks later) const noexcept {
    const Ticks ticks = later - earlier;
    return sync::Time(by_counter() ? static_cast<Ticks>(static_cast<double>(ticks) * tick_ns_) : ticks);
  }

 private:
  [[nodiscard]] bool by_counter() const noexcept { return tick_ns_ > 0; }
  [[nodiscard]] static double measure_tick_ns() noexcept;

  [[nodiscard]] static Ticks counter() noexcept {
#if defined(__aarch64__)
    Ticks ticks = 0;
    asm volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
#else
    return static_cast<Ticks>(__builtin_ia32_rdtsc());
#endif
  }

  double tick_ns_;
};

}  // namespace creel::detail
