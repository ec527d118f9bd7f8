#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tools/creel/values.hpp"

// CLI11 takes long to compile, so only command_line.cpp includes it.
namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace creel::cli {

/// The type of a flag's value: T, also when it is stored in a std::optional<T>.
template <class T>
struct Unwrapped {
  using Type = T;
};
template <class T>
struct Unwrapped<std::optional<T>> : Unwrapped<T> {};

/// A declared flag, on which rules can be set.
class Flag {
 public:
  explicit Flag(CLI::Option& option) : option_(&option) {}

  Flag required();
  Flag needs(Flag other);
  Flag excludes(Flag other);

 private:
  CLI::Option* option_;
};

/// Declares a subcommand's flags. `names` is "--rate", "-o,--output", or "FILE" for a positional argument.
/// A variable keeps its value unless its flag is given; `help` should say what that default is.
class Flags {
 public:
  /// Takes the text of a flag's value. An exception is reported with the flag's name.
  using Reader = std::function<void(const std::string&)>;

  explicit Flags(CLI::App& app) : app_(&app) {}

  /// A flag without a value.
  Flag toggle(const std::string& names, bool& target, const std::string& help);

  /// A flag whose value goes to `read`, and is called `type` in the help.
  Flag custom(const std::string& names, const std::string& type, Reader read, const std::string& help);

  /// A flag of any type that values.hpp reads, or a std::optional of one.
  template <class T>
  Flag value(const std::string& names, T& target, const std::string& help) {
    using Read = Value<typename Unwrapped<T>::Type>;
    return custom(
        names, Read::type, [&target](const std::string& text) { target = Read::parse(text); }, help);
  }

  /// A flag such as "10%", stored as a fraction (0.1) in a double or a std::optional of one.
  template <class T>
  Flag percentage(const std::string& names, T& target, const std::string& help) {
    return custom(
        names, "PERCENT", [&target](const std::string& text) { target = parse_percentage(text); }, help);
  }

  /// A flag that takes one of a few words, each of which stands for a value.
  template <class T>
  Flag choice(const std::string& names, T& target,
              const std::vector<std::pair<std::string, typename Unwrapped<T>::Type>>& choices,
              const std::string& help) {
    std::string words;
    for (const auto& entry : choices) words += (words.empty() ? "" : "|") + entry.first;
    const auto read = [&target, choices, words](const std::string& text) {
      const auto found = std::ranges::find(choices, text, [](const auto& entry) { return entry.first; });
      if (found == choices.end()) refuse_value(text, "one of " + words);
      target = found->second;
    };
    return custom(names, words, read, help);
  }

 private:
  CLI::App* app_;
};

}  // namespace creel::cli
