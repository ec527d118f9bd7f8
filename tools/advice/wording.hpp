#pragma once

#include <string>
#include <vector>

#include "tools/advice/advice.hpp"
#include "tools/report/page.hpp"

// The sentences and tables that the terminal and the page share.
namespace creel::advice {

[[nodiscard]] std::string describe(const sizing::Demand& demand);
[[nodiscard]] std::string describe(const sizing::Machine& machine);
[[nodiscard]] std::string describe(const sizing::Goal& goal);
[[nodiscard]] std::string describe(const Options& resolved);
[[nodiscard]] std::string describe(const Verification& verification);

/// What a reader of the prediction could miss: a max that is never reached, a load that outruns the pool.
[[nodiscard]] std::vector<std::string> warnings(const Prediction& prediction);

/// A line for each size, and a warning if the pool only works because the load ends.
[[nodiscard]] std::vector<std::string> reasons(const Advice& advice, const Recommendation& chosen);
/// What stands in the way, and what would help.
[[nodiscard]] std::string reason(const Advice& advice, sizing::Limit limit);

[[nodiscard]] report::Table times_table(const sizing::Outcome& outcome);
[[nodiscard]] report::Table load_table(const sizing::Goal& goal, const Recommendation& chosen);
[[nodiscard]] report::Table verification_table(const Verification& verification);

/// Such as "0.0123%".
[[nodiscard]] std::string percent(double share);

}  // namespace creel::advice
