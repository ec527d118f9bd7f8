#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/results/results.hpp"
#include "tools/results/statistics.hpp"

// creel-bench's results as ratios and verdicts. The targets come from the results; see docs/benchmarks.md.

namespace creel::scoreboard {

/// A benchmark's name, taken apart.
struct Name {
  std::string row;  ///< "workload/shape"
  std::string pool;
};

/// Throws results::ResultsError unless `benchmark` begins "workload/shape/pool".
[[nodiscard]] Name split_name(std::string_view benchmark);

enum class Family { creel, jdk, peer };
[[nodiscard]] Family family_of(std::string_view pool);

/// The field `metric`, which is "real_time" or a counter, of each run that has it.
[[nodiscard]] std::vector<double> values_of(const results::Benchmark& benchmark, const std::string& metric);

enum class Verdict {
  none,        ///< There is no target.
  met,         ///< The median is on the right side of the target.
  unclear,     ///< The median is not, but the interval reaches the target.
  missed,      ///< The whole interval is on the wrong side.
  unmeasured,  ///< None of the pools that the target names was run.
  failed,      ///< A sample reported an error.
};
[[nodiscard]] std::string_view to_string(Verdict verdict);

/// How one pool compares with the best of its rivals, round by round.
struct Comparison {
  std::string rival;       ///< The one with the lowest median.
  double rival_value = 0;  ///< That median.
  results::Estimate
      ratio;  ///< The rival's value over the pool's, with a 95% interval: above 1, the pool leads.
};

/// One figure of one pool in one row.
struct Score {
  Name name;
  std::string metric{};
  results::Estimate value{};  ///< With a 95% interval.
  std::optional<Comparison> comparison{};
  std::optional<double> least_ratio{};  ///< A target for the ratio.
  std::optional<double> most_value{};   ///< A limit on the value.
  Verdict verdict = Verdict::none;
  std::string against{};  ///< The rivals asked for: "peers", or pools joined by commas.
  std::string error{};    ///< Why it failed, in which case there are no figures.
};

/// In the file's order: a score for each target and limit; for each of creel's pools that has neither, its
/// time against the best C++ peer, if the row has one; and one for each benchmark that failed. Throws
/// results::ResultsError if the results are not creel-bench's.
[[nodiscard]] std::vector<Score> score(const results::Results& results);

}  // namespace creel::scoreboard
