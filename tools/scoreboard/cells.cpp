#include "tools/scoreboard/cells.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>

#include "tools/results/figures.hpp"

namespace creel::scoreboard {
namespace {

using results::number_text;

std::string interval(const results::Estimate& estimate, const char* unit) {
  if (!std::isfinite(estimate.low) || !std::isfinite(estimate.high)) return "under 6 rounds";
  return std::format("{} to {}{}", number_text(estimate.low), number_text(estimate.high), unit);
}

Cells cells_of(const Score& score) {
  const auto& [row, pool] = score.name;
  if (score.verdict == Verdict::failed)
    return {row, pool, "", "", "", "", "", "", "", "FAILED: " + score.error};
  Cells cells{row, pool, score.metric == "real_time" ? "ns" : score.metric, number_text(score.value.median)};
  if (const auto& versus = score.comparison) {
    cells.insert(cells.end(), {versus->rival, number_text(versus->rival_value),
                               number_text(versus->ratio.median) + 'x', interval(versus->ratio, "x")});
  } else {
    cells.insert(cells.end(), {score.least_ratio ? score.against : "", "", "", interval(score.value, "")});
  }
  cells.push_back(score.least_ratio  ? std::format("{:.3g}x", *score.least_ratio)
                  : score.most_value ? std::format("at most {}", *score.most_value)
                                     : "");
  cells.emplace_back(to_string(score.verdict));
  return cells;
}

}  // namespace

std::vector<Cells> score_cells(const std::vector<Score>& scores) {
  std::vector<Cells> lines{
      {"Row", "Pool", "Figure", "Median", "Against", "Theirs", "Ratio", "95% interval", "Target", "Verdict"}};
  for (const Score& each : scores) lines.push_back(cells_of(each));
  return lines;
}

std::vector<Cells> pool_cells(const results::Results& results) {
  constexpr std::array metrics{"real_time", "cpu_ns",       "context_switches", "page_faults",  "migrations",
                               "cycles",    "instructions", "cache_misses",     "branch_misses"};
  std::vector<Cells> lines{{"Row", "Pool"}};
  lines.front().insert(lines.front().end(), metrics.begin(), metrics.end());
  for (const results::Benchmark& benchmark : results.benchmarks) {
    const Name name = split_name(benchmark.name);
    Cells& line = lines.emplace_back(Cells{name.row, name.pool});
    for (const char* metric : metrics) {
      const std::vector<double> values = values_of(benchmark, metric);
      line.push_back(values.empty() ? "unavailable" : number_text(results::median(values)));
    }
  }
  return lines;
}

std::vector<std::string> facts_of(const results::Results& results) {
  const auto fact = [&](const char* key) {
    const auto found = results.context.find(key);
    return found == results.context.end() || found->second.empty() ? "none" : found->second;
  };
  std::vector<std::string> facts{
      std::format("Machine: {}, {} CPUs, {}", fact("cpu_model"), fact("usable_cpus"), fact("kernel")),
      std::format("Build: creel {}, {}, {}", fact("creel_version"), fact("compiler"), fact("compiler_flags")),
      "Peers: " + fact("peers"), "Skipped: " + fact("skipped"),
      std::format("Latencies include one read of the cycle counter: {:.4} ns",
                  fact("cycle_counter_read_ns"))};

  std::vector<double> trips;
  for (const results::Benchmark& benchmark : results.benchmarks) {
    const std::vector<double> own = values_of(benchmark, "line_round_trip_ns");
    trips.insert(trips.end(), own.begin(), own.end());
  }
  if (!trips.empty()) {
    facts.push_back(std::format("Cache line round trip: median {} ns, from {} to {}",
                                number_text(results::median(trips)), number_text(std::ranges::min(trips)),
                                number_text(std::ranges::max(trips))));
  }
  return facts;
}

std::string tally(const std::vector<Score>& scores) {
  const auto count = [&](Verdict verdict) { return std::ranges::count(scores, verdict, &Score::verdict); };
  return std::format("Targets: {} met, {} unclear, {} missed, {} without a peer. Failed benchmarks: {}.",
                     count(Verdict::met), count(Verdict::unclear), count(Verdict::missed),
                     count(Verdict::unmeasured), count(Verdict::failed));
}

}  // namespace creel::scoreboard
