#pragma once

#include <cstddef>
#include <string>

namespace creel::config {

/// What the readers throw. parse_options adds the file's name to make a ConfigError.
struct Fault {
  std::size_t line = 0;
  std::string key;
  std::string cause;
};

}  // namespace creel::config
