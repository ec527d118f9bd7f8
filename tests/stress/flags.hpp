#pragma once

#include <getopt.h>

#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <iostream>
#include <span>
#include <string_view>
#include <vector>

namespace creel::stress {

/// A flag that takes a whole number.
struct Flag {
  const char* name;
  std::uint64_t& value;
  std::uint64_t least;
  const char* help;
};

/// Sets the flags' values, and returns the other arguments. After --help or a bad flag, prints the usage and
/// exits.
inline std::span<char*> parse_flags(int argc, char** argv, const char* usage,
                                    std::initializer_list<Flag> flags) {
  std::vector<option> options;
  for (const Flag& flag : flags) options.push_back({flag.name, required_argument, nullptr, 0});
  options.insert(options.end(), {{"help", no_argument, nullptr, 'h'}, {}});
  for (int index = 0, code = 0; (code = getopt_long(argc, argv, "h", options.data(), &index)) != -1;) {
    if (code == 0) {
      const Flag& flag = flags.begin()[index];
      const std::string_view text = optarg;
      const auto [end, error] = std::from_chars(text.begin(), text.end(), flag.value);
      if (error == std::errc() && end == text.end() && flag.value >= flag.least) continue;
      std::cerr << argv[0] << ": --" << flag.name << " takes a whole number from " << flag.least << ", not '"
                << text << "'\n";
    }
    std::ostream& out = code == 'h' ? std::cout : std::cerr;
    out << "Usage: " << usage << '\n';
    for (const Flag& flag : flags) out << "  --" << flag.name << " N\t" << flag.help << '\n';
    std::exit(code == 'h' ? 0 : 2);
  }
  return {argv + optind, argv + argc};
}

}  // namespace creel::stress
