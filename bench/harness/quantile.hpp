#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <stdexcept>

namespace creel::bench {

/// The least of `values` that at least `per_mille` thousandths of them do not exceed, so always a value that
/// was seen. Reorders `values`. Throws std::invalid_argument if there are none, or above 1000.
[[nodiscard]] inline double quantile(std::span<double> values, std::size_t per_mille) {
  if (values.empty() || per_mille > 1000) throw std::invalid_argument("no such quantile");
  const std::size_t rank = std::max<std::size_t>((values.size() * per_mille + 999) / 1000, 1);
  const auto chosen = values.begin() + static_cast<std::ptrdiff_t>(rank - 1);
  std::nth_element(values.begin(), chosen, values.end());
  return *chosen;
}

}  // namespace creel::bench
