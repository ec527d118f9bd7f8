#include "tools/scoreboard/table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "tools/results/figures.hpp"
#include "tools/scoreboard/scoreboard.hpp"

namespace creel::scoreboard {
namespace {

using results::number_text;
using Cells = std::vector<std::string>;

// Text from the file can neither steer a terminal nor become markup.
std::string as_text(std::string_view text, Style style) {
  std::string safe;
  for (const char next : text) {
    if (style == Style::markdown && std::string_view("\\|<>[]*`&").find(next) != std::string_view::npos)
      safe += '\\';
    safe += static_cast<unsigned char>(next) < ' ' ? '?' : next;
  }
  return safe;
}

std::string lay_out(std::vector<Cells> lines, Style style) {
  constexpr std::size_t widest_column = 40;
  std::vector<std::size_t> widths(lines.front().size());
  for (Cells& line : lines) {
    for (std::size_t column = 0; column < widths.size(); ++column) {
      line[column] = as_text(line[column], style);
      widths[column] = std::max(widths[column], std::min(line[column].size(), widest_column));
    }
  }
  if (style == Style::markdown) lines.insert(lines.begin() + 1, Cells(widths.size(), "---"));

  std::string text;
  for (const Cells& line : lines) {
    if (style == Style::markdown) {
      text += fmt::format("| {} |", fmt::join(line, " | "));
    } else {
      for (std::size_t column = 0; column < widths.size(); ++column) {
        text += fmt::format("{:{}}", line[column] + "  ", widths[column] + 2);
      }
      text.erase(text.find_last_not_of(' ') + 1);
    }
    text += '\n';
  }
  return text;
}

std::string interval(const results::Estimate& estimate, const char* unit) {
  if (!std::isfinite(estimate.low) || !std::isfinite(estimate.high)) return "under 6 rounds";
  return fmt::format("{} to {}{}", number_text(estimate.low), number_text(estimate.high), unit);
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
    cells.insert(cells.end(), {"", "", "", interval(score.value, "")});
  }
  cells.push_back(score.least_ratio  ? fmt::format("{:.3g}x", *score.least_ratio)
                  : score.most_value ? fmt::format("at most {}", *score.most_value)
                                     : "");
  cells.emplace_back(to_string(score.verdict));
  return cells;
}

std::string heading(const results::Results& results, Style style) {
  const auto fact = [&](const char* key) {
    const auto found = results.context.find(key);
    return found == results.context.end() || found->second.empty() ? "none" : as_text(found->second, style);
  };
  Cells facts{
      fmt::format("Machine: {}, {} CPUs, {}", fact("cpu_model"), fact("usable_cpus"), fact("kernel")),
      fmt::format("Build: creel {}, {}, {}", fact("creel_version"), fact("compiler"), fact("compiler_flags")),
      "Peers: " + fact("peers"), "Skipped: " + fact("skipped"),
      fmt::format("Latencies include one read of the cycle counter: {:.4} ns",
                  fact("cycle_counter_read_ns"))};

  std::vector<double> trips;
  for (const results::Benchmark& benchmark : results.benchmarks) {
    const std::vector<double> own = values_of(benchmark, "line_round_trip_ns");
    trips.insert(trips.end(), own.begin(), own.end());
  }
  if (!trips.empty()) {
    facts.push_back(fmt::format("Cache line round trip: median {} ns, from {} to {}",
                                number_text(results::median(trips)), number_text(std::ranges::min(trips)),
                                number_text(std::ranges::max(trips))));
  }
  std::string text;
  for (const std::string& line : facts) text += (style == Style::markdown ? "- " : "") + line + '\n';
  return text;
}

}  // namespace

std::string score_table(const results::Results& results, Style style) {
  const std::vector<Score> scores = score(results);
  std::vector<Cells> lines{
      {"Row", "Pool", "Figure", "Median", "Against", "Theirs", "Ratio", "95% interval", "Target", "Verdict"}};
  for (const Score& each : scores) lines.push_back(cells_of(each));
  const auto count = [&](Verdict verdict) { return std::ranges::count(scores, verdict, &Score::verdict); };
  return fmt::format(
      "{}\n{}\nTargets: {} met, {} unclear, {} missed, {} without a peer. Failed benchmarks: {}.\n",
      heading(results, style), lay_out(lines, style), count(Verdict::met), count(Verdict::unclear),
      count(Verdict::missed), count(Verdict::unmeasured), count(Verdict::failed));
}

std::string pool_table(const results::Results& results, Style style) {
  constexpr std::array metrics{"real_time", "cpu_ns",       "context_switches", "migrations",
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
  return lay_out(lines, style);
}

}  // namespace creel::scoreboard
