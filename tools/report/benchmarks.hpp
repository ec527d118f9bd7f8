#pragma once

#include "tools/report/page.hpp"
#include "tools/results/results.hpp"

namespace creel::report {

/// creel-bench's results as a page: ratios to the peers, scaling, latency distributions, counters and the
/// machine. Throws results::ResultsError if they are another program's.
[[nodiscard]] Page benchmark_page(const results::Results& results);

}  // namespace creel::report
