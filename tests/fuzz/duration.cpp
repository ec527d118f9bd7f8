#include <cmath>
#include <stdexcept>

#include <creel/duration_text.hpp>

#include "fuzz/fuzz.hpp"

void creel::fuzz::check_input(std::string_view input) {
  Duration time{};
  try {
    time = parse_duration(input);
  } catch (const std::invalid_argument&) {
    return;
  }
  require(std::isfinite(time.count()) && time >= Duration::zero(), "a duration is finite and not negative");
  const Duration again = parse_duration(format_duration(time));
  require(std::chrono::abs(again - time) <= time / 100, "a duration reads back to three digits");
}
