#pragma once

#include <string>
#include <vector>

#include "tools/scoreboard/scoreboard.hpp"

// What the tables say, before it is laid out for a terminal, Markdown or a page. Text from the file is as the
// file has it, so each layout must escape it.

namespace creel::scoreboard {

/// One line of a table.
using Cells = std::vector<std::string>;

/// The headings, then a line for each score, which ends with its verdict.
[[nodiscard]] std::vector<Cells> score_cells(const std::vector<Score>& scores);

/// The headings, then the median time and counters of every pool in every row. Throws as split_name() does.
[[nodiscard]] std::vector<Cells> pool_cells(const results::Results& results);

/// A few lines on the machine, the build and the peers.
[[nodiscard]] std::vector<std::string> facts_of(const results::Results& results);

/// A line that counts the verdicts.
[[nodiscard]] std::string tally(const std::vector<Score>& scores);

}  // namespace creel::scoreboard
