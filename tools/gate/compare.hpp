#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <creel/duration.hpp>

#include "tools/gate/verdict.hpp"

namespace creel::gate {

/// Which of Google Benchmark's two times is compared. A benchmark's manual time counts as real time.
enum class Clock { real, cpu };

struct Settings {
  std::filesystem::path old_program;
  std::filesystem::path new_program;
  std::string filter = ".";
  Rule rule = {};
  Clock clock = Clock::real;
  Duration budget = std::chrono::seconds(60);         ///< No pair starts after this.
  Duration min_time = std::chrono::milliseconds(20);  ///< Of one run, unless the benchmark sets its own.
  std::optional<Duration> timeout =
      {};  ///< Of one start of a program. By default the budget, or 10 s if more.
};

struct Comparison {
  std::vector<std::string> names;         ///< The benchmarks that were compared, in OLD's order.
  std::vector<Finding> findings;          ///< One for each name.
  std::vector<std::string> not_compared;  ///< Those of NEW that OLD lacks or skips.
  Duration elapsed{};
};

/// The regression gate. `progress` gets the share of the work that is done. Throws std::invalid_argument for
/// bad settings, and std::runtime_error if a program fails, nothing can be compared, or a benchmark is
/// missing or skipped in NEW.
[[nodiscard]] Comparison compare(const Settings& settings, const std::function<void(double)>& progress);

}  // namespace creel::gate
