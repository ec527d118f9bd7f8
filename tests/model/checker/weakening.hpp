#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "checker/catalog.hpp"

namespace creel::model {

/// Weakens each order by one step, in the files whose paths contain `filter`, and prints which model misses
/// it. True if some model misses each order.
[[nodiscard]] bool weaken_each(const std::vector<const Model*>& models, double times,
                               std::string_view filter);

}  // namespace creel::model
