#include <creel/config.hpp>

#include "fuzz/fuzz.hpp"

// The first line is a YAML comment that names the section.
void creel::fuzz::check_input(std::string_view input) {
  const std::string_view section = input.starts_with("# ") ? input.substr(2, input.find('\n') - 2) : "";
  try {
    (void)resolve(parse_options(input, section));
  } catch (const ConfigError& error) {
    require_one_line(error);
    require(error.line() <= input.size() + 1, "an error's line is in the file");
  }
}
