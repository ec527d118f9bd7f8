#include "bench/harness/cycle_clock.hpp"

#include <algorithm>
#include <chrono>
#include <limits>
#include <thread>

namespace creel::bench {
namespace {

struct Moment {
  std::uint64_t ticks = 0;
  std::chrono::steady_clock::time_point time;
};

// The tightest of several tries, so that an interrupt between the two clocks cannot skew the rate.
Moment read_both_clocks() {
  Moment best;
  auto least_gap = std::numeric_limits<std::uint64_t>::max();
  for (int attempt = 0; attempt < 16; ++attempt) {
    const auto before = ticks();
    const auto time = std::chrono::steady_clock::now();
    const auto gap = ticks() - before;
    if (gap < least_gap) {
      least_gap = gap;
      best = {before + gap / 2, time};
    }
  }
  return best;
}

double ticks_per_read() {
  constexpr int reads = 256;
  auto least = std::numeric_limits<std::uint64_t>::max();
  for (int attempt = 0; attempt < 8; ++attempt) {
    const auto first = ticks();
    auto last = first;
    for (int read = 0; read < reads; ++read) last = ticks();
    least = std::min(least, last - first);
  }
  return static_cast<double>(least) / reads;
}

CycleClock calibrate() {
  const Moment first = read_both_clocks();
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
  const Moment last = read_both_clocks();
  const double rate = static_cast<double>(last.ticks - first.ticks) /
                      std::chrono::duration<double, std::nano>(last.time - first.time).count();
  return {rate, ticks_per_read() / rate};
}

}  // namespace

const CycleClock& cycle_clock() {
  static const CycleClock clock = calibrate();
  return clock;
}

double ns_between(std::uint64_t earlier, std::uint64_t later) {
  return later > earlier ? static_cast<double>(later - earlier) / cycle_clock().ticks_per_ns : 0;
}

}  // namespace creel::bench
