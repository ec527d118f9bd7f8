#include "tools/results/figures.hpp"

#include <cmath>
#include <format>

namespace creel::results {

std::string number_text(double number) {
  if (!std::isfinite(number)) return "?";
  if (number == 0) return "0";
  return std::abs(number) < 99.95 ? std::format("{:#.3g}", number) : std::format("{:.0f}", number);
}

std::string time_text(double nanoseconds) {
  if (!std::isfinite(nanoseconds)) return "?";
  double time = nanoseconds;
  for (const char* unit : {" ns", " µs", " ms"}) {
    if (time < 999.5) return number_text(time) + unit;
    time /= 1000;
  }
  return number_text(time) + " s";
}

}  // namespace creel::results
