#include "core/src/services/tick_clock.hpp"

#include <array>
#include <chrono>
#include <cstdio>
#include <string_view>

namespace creel::detail {
namespace {

bool kernel_trusts_counter() noexcept {
  std::FILE* file = std::fopen("/sys/devices/system/clocksource/clocksource0/current_clocksource", "re");
  if (file == nullptr) return false;
  std::array<char, 32> text{};
  const std::string_view source(text.data(), std::fread(text.data(), 1, text.size(), file));
  std::fclose(file);
  return source == "tsc\n" || source == "arch_sys_counter\n";
}

}  // namespace

TickClock::TickClock() noexcept {
  static const double measured = kernel_trusts_counter() ? measure_tick_ns() : 0;
  tick_ns_ = measured;
}

double TickClock::measure_tick_ns() noexcept {
  using Clock = std::chrono::steady_clock;
  struct Both {
    Clock::time_point time;
    Ticks ticks = 0;
    Clock::duration doubt = Clock::duration::max();
  };
  // The tightest of several tries, since any one may be interrupted.
  const auto read_both = [] {
    Both best;
    for (int tries = 0; tries < 8; ++tries) {
      const Clock::time_point before = Clock::now();
      const Ticks ticks = counter();
      if (const Clock::duration doubt = Clock::now() - before; doubt < best.doubt)
        best = {before, ticks, doubt};
    }
    return best;
  };
  const Both first = read_both();
  Both last = first;
  while (last.time - first.time < std::chrono::microseconds(250)) last = read_both();
  if (last.ticks <= first.ticks) return 0;
  return std::chrono::duration<double, std::nano>(last.time - first.time).count() /
         static_cast<double>(last.ticks - first.ticks);
}

}  // namespace creel::detail
