#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include <creel/duration_text.hpp>

// The values that flags take. None is negative or infinite, and each parser throws std::invalid_argument.
namespace creel::cli {

/// A decimal whole number.
[[nodiscard]] std::size_t parse_count(std::string_view text);
/// A number such as "1.3" or "2e3".
[[nodiscard]] double parse_number(std::string_view text);
/// "10%" as 0.1. Only 0 needs no sign, since a bare 0.1 could mean two things.
[[nodiscard]] double parse_percentage(std::string_view text);

/// Throws the error for a `text` that should have been `expected`.
[[noreturn]] void refuse_value(std::string_view text, std::string_view expected);

/// How a flag of type T is read, and what the help calls it. Strings and paths are taken as they are.
template <class T>
struct Value;

template <>
struct Value<std::size_t> {
  static constexpr const char* type = "N";
  static constexpr auto parse = parse_count;
};
template <>
struct Value<double> {
  static constexpr const char* type = "NUMBER";
  static constexpr auto parse = parse_number;
};
template <>
struct Value<Duration> {
  static constexpr const char* type = "DURATION";
  static constexpr auto parse = parse_duration;
};
template <>
struct Value<std::string> {
  static constexpr const char* type = "TEXT";
  static std::string parse(const std::string& text) { return text; }
};
template <>
struct Value<std::filesystem::path> : Value<std::string> {
  static constexpr const char* type = "FILE";
};

}  // namespace creel::cli
