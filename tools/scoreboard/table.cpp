#include "tools/scoreboard/table.hpp"

#include <algorithm>
#include <format>
#include <ranges>
#include <string_view>
#include <vector>

#include "tools/scoreboard/cells.hpp"

namespace creel::scoreboard {
namespace {

// Text from the file can neither steer a terminal nor become markup.
std::string as_text(std::string_view text, Style style) {
  std::string safe;
  for (const char next : text) {
    if (style == Style::markdown && std::string_view("\\|<>[]*`&").contains(next)) safe += '\\';
    safe += static_cast<unsigned char>(next) < ' ' ? '?' : next;
  }
  return safe;
}

std::string lay_out(std::vector<Cells> lines, Style style) {
  constexpr std::size_t widest_column = 40;
  std::vector<std::size_t> widths(lines.front().size());
  for (Cells& line : lines) {
    for (std::size_t column = 0; column < widths.size(); ++column) {
      line[column] = as_text(line[column], style);
      widths[column] = std::max(widths[column], std::min(line[column].size(), widest_column));
    }
  }
  if (style == Style::markdown) lines.insert(lines.begin() + 1, Cells(widths.size(), "---"));

  std::string text;
  for (const Cells& line : lines) {
    if (style == Style::markdown) {
      text += std::format("| {:s} |", line | std::views::join_with(std::string_view(" | ")));
    } else {
      for (std::size_t column = 0; column < widths.size(); ++column) {
        text += std::format("{:{}}", line[column] + "  ", widths[column] + 2);
      }
      text.erase(text.find_last_not_of(' ') + 1);
    }
    text += '\n';
  }
  return text;
}

}  // namespace

std::string score_table(const results::Results& results, Style style) {
  const std::vector<Score> scores = score(results);
  std::string facts;
  for (const std::string& line : facts_of(results)) {
    facts += (style == Style::markdown ? "- " : "") + as_text(line, style) + '\n';
  }
  return std::format("{}\n{}\n{}\n", facts, lay_out(score_cells(scores), style), tally(scores));
}

std::string pool_table(const results::Results& results, Style style) {
  return lay_out(pool_cells(results), style);
}

}  // namespace creel::scoreboard
