#pragma once

#include <string>

#include "tools/results/results.hpp"

namespace creel::scoreboard {

enum class Style { plain, markdown };

/// The machine, a line for each score, and the count of targets met. Throws as score() does.
[[nodiscard]] std::string score_table(const results::Results& results, Style style);

/// The median time of every pool in every row, with its counters. Throws as split_name() does.
[[nodiscard]] std::string pool_table(const results::Results& results, Style style);

}  // namespace creel::scoreboard
