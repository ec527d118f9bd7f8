#include "tools/creel/values.hpp"

#include <charconv>
#include <cmath>
#include <optional>
#include <stdexcept>

namespace creel::cli {
namespace {

struct Quantity {
  double number;
  std::string_view unit;
};

std::optional<Quantity> split_quantity(std::string_view text) {
  double number = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || !std::isfinite(number) || std::signbit(number)) return std::nullopt;
  return Quantity{number, {rest, text.end()}};
}

}  // namespace

void refuse_value(std::string_view text, std::string_view expected) {
  throw std::invalid_argument("'" + std::string(text) + "' is not " + std::string(expected));
}

std::size_t parse_count(std::string_view text) {
  std::size_t count = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), count);
  if (error != std::errc{} || rest != text.end()) refuse_value(text, "a whole number from 0 to 2^64 - 1");
  return count;
}

double parse_number(std::string_view text) {
  const auto quantity = split_quantity(text);
  if (!quantity || !quantity->unit.empty()) refuse_value(text, "a number of 0 or more");
  return quantity->number;
}

double parse_percentage(std::string_view text) {
  if (text == "0") return 0;
  const auto quantity = split_quantity(text);
  if (!quantity || quantity->unit != "%") refuse_value(text, "a percentage such as 10% or 0.1%");
  return quantity->number / 100;
}

}  // namespace creel::cli
