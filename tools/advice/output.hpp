#pragma once

#include <string>
#include <vector>

#include "tools/advice/advice.hpp"
#include "tools/report/page.hpp"

namespace creel::advice {

[[nodiscard]] std::string to_text(const Prediction& prediction);
[[nodiscard]] std::string to_text(const Advice& advice);

[[nodiscard]] std::string to_json(const Prediction& prediction);
[[nodiscard]] std::string to_json(const Advice& advice);

/// A config file with one section, `pool`, which load_options reads as `options_for(sizes)`.
[[nodiscard]] std::string to_yaml(const Advice& advice, const sizing::Sizes& sizes);

/// The advice, with charts of `by_size` if it recommends a pool.
[[nodiscard]] report::Page to_page(const Advice& advice, const std::vector<SizePoint>& by_size);

}  // namespace creel::advice
