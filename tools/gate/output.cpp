#include "tools/gate/output.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <nlohmann/json.hpp>

#include "tools/results/figures.hpp"

namespace creel::gate {
namespace {

double seconds(Duration duration) { return std::chrono::duration<double>(duration).count(); }

std::string percent(double change) {
  return std::isfinite(change) ? std::format("{:+.1f}%", change * 100) : "?";
}

std::string table(const Comparison& comparison, const Rule& rule) {
  constexpr std::string_view first_column = "Benchmark";
  std::size_t width = first_column.size();
  for (const std::string& name : comparison.names) width = std::max(width, name.size());
  const auto row = [width](const auto& name, const auto&... cells) {
    return std::format("{:<{}}  {:>8}  {:>8}  {:>7}  {:>18}  {:>9}  {:>5}  {}\n", name, width, cells...);
  };

  std::string text =
      row(first_column, "Old", "New", "Change", std::format("{:g}% interval", rule.confidence * 100),
          "Could see", "Pairs", "Verdict");
  for (std::size_t i = 0; i < comparison.names.size(); ++i) {
    const Finding& found = comparison.findings[i];
    text += row(comparison.names[i], results::time_text(found.old_ns), results::time_text(found.new_ns),
                percent(found.change.median), percent(found.change.low) + " to " + percent(found.change.high),
                percent(found.detectable), found.pairs, name_of(found.verdict));
  }
  return text;
}

std::string conclusion(const Comparison& comparison, const Rule& rule) {
  const Verdict verdict = overall(comparison.findings);
  const auto count = std::ranges::count(comparison.findings, verdict, &Finding::verdict);
  const std::string which = std::format("{} of {} benchmarks", count, comparison.findings.size());
  const std::string slower = std::format("more than {:g}% slower", rule.threshold * 100);
  if (verdict == Verdict::regression) return std::format("Regression: {} got {}.", which, slower);
  if (verdict == Verdict::pass) return std::format("No regression: no benchmark got {}.", slower);
  return std::format(
      "Too noisy to tell within the budget: {} may be {}.\n"
      "Raise --budget or --threshold, narrow --filter, or use a quieter machine.",
      which, slower);
}

}  // namespace

std::string to_text(const Comparison& comparison, const Rule& rule) {
  std::string text = table(comparison, rule);
  for (const std::string& name : comparison.not_compared) {
    text += std::format("Not compared, since OLD lacks or skips it: {}\n", name);
  }
  return text + std::format("\n{} ({:.1f} s)\n", conclusion(comparison, rule), seconds(comparison.elapsed));
}

std::string to_json(const Comparison& comparison, const Rule& rule) {
  using Json = nlohmann::ordered_json;
  Json benchmarks = Json::array();
  for (std::size_t i = 0; i < comparison.names.size(); ++i) {
    const Finding& found = comparison.findings[i];
    benchmarks.push_back({{"name", comparison.names[i]},
                          {"verdict", name_of(found.verdict)},
                          {"pairs", found.pairs},
                          {"old_ns", found.old_ns},
                          {"new_ns", found.new_ns},
                          {"change", found.change.median},
                          {"change_low", found.change.low},
                          {"change_high", found.change.high},
                          {"detectable_change", found.detectable}});
  }
  const Json json{{"format_version", 1},
                  {"verdict", name_of(overall(comparison.findings))},
                  {"threshold", rule.threshold},
                  {"confidence", rule.confidence},
                  {"elapsed_s", seconds(comparison.elapsed)},
                  {"benchmarks", benchmarks},
                  {"not_compared", comparison.not_compared}};
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace creel::gate
