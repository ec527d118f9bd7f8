#pragma once

#include <cstddef>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

#include <creel/options.hpp>

namespace creel {

/// A config file that cannot be used. `what()` is one line: "file:line: key: cause".
class ConfigError : public std::runtime_error {
 public:
  ConfigError(const std::string& file, std::size_t line, const std::string& key, const std::string& cause);

  /// The path that `load_options` was given, or the `origin` of `parse_options`.
  [[nodiscard]] const std::string& file() const noexcept { return file_; }
  /// From 1, or 0 if the fault is on no one line.
  [[nodiscard]] std::size_t line() const noexcept { return line_; }
  /// The dotted key as the file spells it, or empty.
  [[nodiscard]] const std::string& key() const noexcept { return key_; }

 private:
  std::string file_;
  std::size_t line_;
  std::string key_;
};

/// `base` with the settings of one section of a YAML file, in creel's keys or Spring's. `section` is a dotted
/// path, or empty for the whole file. The result passes `resolve`; anything else is a ConfigError.
/// docs/config.md lists the keys.
[[nodiscard]] Options load_options(const std::filesystem::path& file, std::string_view section,
                                   Options base = {});

/// As load_options, for YAML that is already in memory. Errors give `origin` as the file.
[[nodiscard]] Options parse_options(std::string_view yaml, std::string_view section, Options base = {},
                                    const std::string& origin = "<text>");

}  // namespace creel
