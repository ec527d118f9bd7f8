#include <creel/duration_text.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <span>
#include <stdexcept>

namespace creel {
namespace {

using namespace std::chrono_literals;

struct Unit {
  std::string_view name;
  Duration size;
};

constexpr std::array<Unit, 10> plain_units{{{"ns", 1ns},
                                            {"us", 1us},
                                            {"\u00b5s", 1us},
                                            {"\u03bcs", 1us},
                                            {"ms", 1ms},
                                            {"s", 1s},
                                            {"m", 1min},
                                            {"min", 1min},
                                            {"h", 1h},
                                            {"d", 24h}}};
// Before ISO 8601's T an M means months, which have no fixed length.
constexpr std::array<Unit, 1> iso_date_units{{{"d", 24h}}};
constexpr std::array<Unit, 3> iso_time_units{{{"h", 1h}, {"m", 1min}, {"s", 1s}}};

void skip_spaces(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
}

// The sum of terms such as "1h 30m", each in a smaller unit than the one before it.
std::optional<Duration> sum_terms(std::string_view text, std::span<const Unit> units) {
  Duration sum{};
  Duration previous_unit = Duration::max();
  for (skip_spaces(text); !text.empty(); skip_spaces(text)) {
    double number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc{} || std::signbit(number)) return std::nullopt;
    text = {end, text.end()};
    skip_spaces(text);
    const std::string_view name = text.substr(0, text.find_first_of("0123456789 "));
    const auto unit = std::ranges::find(units, name, &Unit::name);
    if (unit == units.end() || unit->size >= previous_unit) return std::nullopt;
    previous_unit = unit->size;
    sum += number * unit->size;
    text.remove_prefix(name.size());
  }
  return sum;
}

std::optional<Duration> sum_iso(std::string_view after_p) {
  if (after_p.empty() || after_p.ends_with('t')) return std::nullopt;
  const std::size_t t = after_p.find('t');
  const auto date = sum_terms(after_p.substr(0, t), iso_date_units);
  if (!date || t == std::string_view::npos) return date;
  const auto time = sum_terms(after_p.substr(t + 1), iso_time_units);
  return time ? std::optional(*date + *time) : std::nullopt;
}

}  // namespace

Duration parse_duration(std::string_view text) {
  if (text == "0") return Duration::zero();
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  const auto time = lower.starts_with('p') ? sum_iso(lower.substr(1)) : sum_terms(lower, plain_units);
  if (time && std::isfinite(time->count()) && lower.find_first_of("0123456789") != std::string::npos) {
    return *time;
  }
  throw std::invalid_argument(
      "'" + std::string(text) +
      "' is not a duration of 0 or more with a unit, such as 200us, 500ms, 30s or PT30S");
}

std::string format_duration(Duration time) {
  // From 999.5 a number would round to four digits.
  const Unit unit = time < 999.5us ? Unit{"us", 1us} : time < 999.5ms ? Unit{"ms", 1ms} : Unit{"s", 1s};
  const double number = time / unit.size;
  std::array<char, 32> digits{};
  const int precision = number < 999.5 ? 3 : 6;
  char* end = std::to_chars(digits.begin(), digits.end(), number, std::chars_format::general, precision).ptr;
  return std::string(digits.begin(), end).append(unit.name);
}

}  // namespace creel
