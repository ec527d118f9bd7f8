#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace creel::config {

/// What all spellings of a word share: lower case, without '-', '_' or spaces. Dots stay.
[[nodiscard]] std::string canonical(std::string_view word);

/// The candidate that the fewest edits turn `word` into, spelling aside. There must be one.
[[nodiscard]] std::string_view nearest(std::string_view word,
                                       const std::vector<std::string_view>& candidates);

}  // namespace creel::config
