
#include <algorithm>
#include <format>

#include "tools/advice/output.hpp"
#include "tools/advice/wording.hpp"

namespace creel::advice {
namespace {

std::string fact(const char* label, const std::string& text) { return std::format("{:<9}{}\n", label, text); }

std::string paragraph(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  return text.empty() ? text : '\n' + text;
}

std::string paragraph(const report::Table& table) {
  std::vector<std::string> lines(table.rows.size() + 1);
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    std::vector<std::string> cells{table.columns[column]};
    for (const auto& row : table.rows) cells.push_back(row[column].text);
    const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size();
    for (std::size_t i = 0; i < cells.size(); ++i) {
      lines[i] +=
          column == 0 ? std::format("{:<{}}", cells[i], width) : std::format("  {:>{}}", cells[i], width);
    }
  }
  return paragraph(lines);
}

}  // namespace

std::string to_text(const Prediction& prediction) {
  const sizing::Outcome& outcome = prediction.outcome;
  return fact("Load", describe(prediction.demand)) + fact("Machine", describe(prediction.machine)) +
         fact("Pool", describe(prediction.options)) + '\n' +
         fact("Tasks", std::format("{} accepted, {} rejected, {} dropped, {} run by the caller; {} never ran",
                                   outcome.accepted, outcome.rejected, outcome.dropped, outcome.caller_ran,
                                   percent(outcome.rejected_share()))) +
         fact("Workers", std::format("{} at most", outcome.largest_pool_size)) +
         paragraph(times_table(outcome)) + paragraph(warnings(prediction));
}

std::string to_text(const Advice& advice) {
  std::string text = fact("Load", describe(advice.demand)) + fact("Machine", describe(advice.machine)) +
                     fact("Goal", describe(advice.goal));
  const auto* chosen = std::get_if<Recommendation>(&advice.answer);
  if (chosen == nullptr) return text + '\n' + reason(advice, std::get<sizing::Limit>(advice.answer)) + '\n';
  text += fact("Pool", describe(options_for(chosen->sizes))) + paragraph(reasons(advice, *chosen)) +
          paragraph(load_table(advice.goal, *chosen));
  if (const auto& verification = chosen->verification) {
    text += '\n' + describe(*verification) + ':' + paragraph(verification_table(*verification));
  }
  return text;
}

std::string to_yaml(const Advice& advice, const sizing::Sizes& sizes) {
  return std::format(R"(# Written by creel tune.
# Load: {}
# Machine: {}
# Goal: {}
pool:
  core_size: {}
  max_size: {}
  queue_capacity: {}
  growth: threads_first
  prestart: true
)",
                     describe(advice.demand), describe(advice.machine), describe(advice.goal), sizes.core,
                     sizes.max, sizes.capacity);
}

}  // namespace creel::advice
