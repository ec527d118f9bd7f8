#pragma once

#include <string>

#include "tools/gate/compare.hpp"

namespace creel::gate {

/// A table with a row for each benchmark, and the verdict in a sentence.
[[nodiscard]] std::string to_text(const Comparison& comparison, const Rule& rule);

/// The same as JSON, where a figure that is unknown or unbounded is null.
[[nodiscard]] std::string to_json(const Comparison& comparison, const Rule& rule);

}  // namespace creel::gate
