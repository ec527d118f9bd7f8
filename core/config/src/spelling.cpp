#include "spelling.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace creel::config {
namespace {

// Bounds the cost of a suggestion.
constexpr std::size_t compared_length = 64;

// Levenshtein's distance, one row at a time.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t best = std::min({row[j] + 1, row[j - 1] + 1, diagonal + (c == to[j - 1] ? 0 : 1)});
      diagonal = std::exchange(row[j], best);
    }
  }
  return row.back();
}

}  // namespace

std::string canonical(std::string_view word) {
  std::string result;
  for (const char c : word) {
    if (c == '-' || c == '_' || c == ' ') continue;
    result += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return result;
}

std::string_view nearest(std::string_view word, const std::vector<std::string_view>& candidates) {
  const std::string wanted = canonical(word.substr(0, compared_length));
  return std::ranges::min(candidates, {}, [&](std::string_view candidate) {
    const std::string other = canonical(candidate.substr(0, compared_length));
    // A shortened word, as "max" is of "max_size", is nearer than any other short word.
    return std::pair(!other.starts_with(wanted), edit_distance(wanted, other));
  });
}

}  // namespace creel::config
