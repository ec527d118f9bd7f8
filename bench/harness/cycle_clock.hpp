#pragma once

#include <cstdint>

namespace creel::bench {

/// The CPU's constant-rate counter, read only once all earlier instructions are done.
inline std::uint64_t ticks() noexcept {
#if defined(__x86_64__)
  __builtin_ia32_lfence();
  return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
  std::uint64_t now = 0;
  asm volatile("isb\n\tmrs %0, cntvct_el0" : "=r"(now) : : "memory");
  return now;
#else
#error "creel-bench runs on x86-64 and ARM64"
#endif
}

struct CycleClock {
  double ticks_per_ns;
  double read_ns;  ///< What one call of ticks() costs.
};

/// Calibrated against the monotonic clock on first use, which takes 2 ms.
[[nodiscard]] const CycleClock& cycle_clock();

/// The time between two readings, perhaps from different CPUs; 0 if they are out of order.
[[nodiscard]] double ns_between(std::uint64_t earlier, std::uint64_t later);

}  // namespace creel::bench
