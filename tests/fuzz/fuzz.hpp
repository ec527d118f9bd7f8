#pragma once

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <string_view>

namespace creel::fuzz {

/// Gives one input to a reader, and holds the outcome to the reader's contract. Each target defines it. An
/// exception that leaves it is a finding.
void check_input(std::string_view input);

/// Aborts, which libFuzzer records as a finding, unless the promise holds.
inline void require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "broken promise: %s\n", promise);
  std::abort();
}

inline void require_one_line(const std::exception& error) {
  const std::string_view message = error.what();
  require(!message.empty() && message.find_first_of("\r\n") == std::string_view::npos,
          "an error is one line");
}

}  // namespace creel::fuzz
