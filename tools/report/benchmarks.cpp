#include "tools/report/benchmarks.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <format>
#include <map>
#include <span>
#include <utility>

#include "tools/results/figures.hpp"
#include "tools/scoreboard/cells.hpp"
#include "tools/scoreboard/scoreboard.hpp"

namespace creel::report {
namespace {

using results::Benchmark;
using scoreboard::Score;
using scoreboard::Verdict;

Tone tone_of(Verdict verdict) {
  if (verdict == Verdict::missed || verdict == Verdict::failed) return Tone::bad;
  return verdict == Verdict::met ? Tone::good : Tone::plain;
}

// The first line holds the headings.
Table table_of(const std::vector<scoreboard::Cells>& lines, std::size_t text_columns) {
  Table table{.columns = lines.front(), .text_columns = text_columns};
  for (const scoreboard::Cells& line : std::span(lines).subspan(1)) {
    std::vector<Cell>& row = table.rows.emplace_back();
    for (const std::string& text : line) row.push_back({text});
  }
  return table;
}

// NaN, which leaves a gap in a line, if no run has the figure.
double median_of(const Benchmark& benchmark, const std::string& metric) {
  const std::vector<double> values = scoreboard::values_of(benchmark, metric);
  return values.empty() ? NAN : results::median(values);
}

Bar bar_of(const Score& score, const scoreboard::Comparison& versus) {
  std::string label = score.name.row;
  if (score.name.pool != "creel") label += ' ' + score.name.pool;
  if (score.metric != "real_time") label += ' ' + score.metric;
  return {std::format("{}: {}× {}", label, results::number_text(versus.ratio.median), versus.rival),
          versus.ratio.median, tone_of(score.verdict), score.least_ratio};
}

// A score's chart follows from its target and never from its outcome, so the first hides no losing row.
void add_ratio_charts(Page& page, const std::vector<Score>& scores) {
  const Axis axis{.title = "The rival's cost ÷ creel's: above 1, creel leads", .logarithmic = true};
  BarChart lead{"Default options against the best C++ peer, where the target is a lead", axis, {}, "Target"};
  BarChart other{"The other targets", axis, {}, "Target"};
  BarChart untargeted{"Without a target", axis};
  for (const Score& score : scores) {
    if (!score.comparison) continue;
    const bool to_lead = score.name.pool == "creel" && score.least_ratio > 1 &&
                         scoreboard::family_of(score.comparison->rival) == scoreboard::Family::peer;
    BarChart& chart = to_lead ? lead : (score.least_ratio ? other : untargeted);
    chart.bars.push_back(bar_of(score, *score.comparison));
  }
  for (const BarChart* chart : {&lead, &other, &untargeted}) {
    if (!chart->bars.empty()) page.add(*chart);
  }
}

void add_ratios(Page& page, const std::vector<Score>& scores) {
  page.heading("Ratios to the peers");
  page.paragraph(scoreboard::tally(scores));
  page.paragraph(
      "A ratio is the median over the rounds, in each of which the pools ran side by side. A target is met "
      "(green) when the ratio reaches it, and missed (red) when the whole 95% interval falls short.");
  add_ratio_charts(page, scores);

  Table table = table_of(scoreboard::score_cells(scores), 3);
  for (std::size_t i = 0; i < scores.size(); ++i) table.rows[i].back().tone = tone_of(scores[i].verdict);
  page.add(table);
}

Line& line_named(LineChart& chart, const std::string& name) {
  const auto found = std::ranges::find(chart.lines, name, &Line::name);
  return found != chart.lines.end() ? *found : chart.lines.emplace_back(Line{name});
}

// The rows "scaling/SxW" have S submitters, 1 or W, and W workers.
void add_scaling(Page& page, const std::vector<Benchmark>& benchmarks) {
  const Axis x{.title = "Workers", .logarithmic = true};
  const Axis y{.title = "Nanoseconds per task", .logarithmic = true};
  LineChart one{"One submitter", x, y};
  LineChart many{"As many submitters as workers", x, y};
  for (const Benchmark& benchmark : benchmarks) {
    const auto [row, pool] = scoreboard::split_name(benchmark.name);
    if (!row.starts_with("scaling/")) continue;
    const std::string count = row.substr(row.rfind('x') + 1);
    double workers = NAN;
    std::from_chars(count.data(), count.data() + count.size(), workers);
    line_named(row.starts_with("scaling/1x") ? one : many, pool)
        .points.push_back({workers, median_of(benchmark, "real_time")});
  }
  if (one.lines.empty() && many.lines.empty()) return;
  page.heading("Scaling");
  page.add(one);
  page.add(many);
}

constexpr std::array quantiles{"p50", "p90", "p99", "p999", "max"};
constexpr std::array<std::pair<const char*, const char*>, 2> latencies{
    {{"submit", "the submit call"}, {"start", "submit to start"}}};

void add_latencies(Page& page, const std::vector<Benchmark>& benchmarks) {
  const Axis x{.title = "Quantile", .names = {"p50", "p90", "p99", "p99.9", "max"}};
  const Axis y{.title = "Nanoseconds", .logarithmic = true};
  std::map<std::string, LineChart> charts;
  Table table{.columns = {"Row", "Pool", "Time of"}, .text_columns = 3};
  table.columns.insert(table.columns.end(), x.names.begin(), x.names.end());

  for (const Benchmark& benchmark : benchmarks) {
    const auto [row, pool] = scoreboard::split_name(benchmark.name);
    for (const auto& [prefix, meaning] : latencies) {
      Line line{pool};
      std::vector<Cell> cells{{row}, {pool}, {meaning}};
      for (const char* quantile : quantiles) {
        const double ns = median_of(benchmark, std::format("{}_{}_ns", prefix, quantile));
        line.points.push_back({static_cast<double>(line.points.size()), ns});
        cells.push_back({results::time_text(ns)});
      }
      if (std::isnan(line.points.front().y)) continue;
      const std::string title = std::format("{}: {}", row, meaning);
      charts.try_emplace(title, LineChart{title, x, y}).first->second.lines.push_back(std::move(line));
      table.rows.push_back(std::move(cells));
    }
  }
  if (charts.empty()) return;
  page.heading("Latency distributions");
  page.paragraph(
      "Tasks are sent on a fixed schedule, and each start is timed from when its task was due. Each quantile "
      "is the median over the rounds.");
  for (const auto& [title, chart] : charts) page.add(chart);
  page.add(table);
}

void add_counters(Page& page, const results::Results& results) {
  page.heading("Times and counters");
  page.paragraph("Medians per operation. Times are in nanoseconds.");
  page.add(table_of(scoreboard::pool_cells(results), 2));
}

void add_machine(Page& page, const results::Results& results) {
  page.heading("The machine");
  for (const std::string& fact : scoreboard::facts_of(results)) page.paragraph(fact);
  Table table{.columns = {"Recorded", "Value"}, .text_columns = 2};
  for (const auto& [key, value] : results.context) {
    // That key is about Google Benchmark, whose Debian build says "debug" whatever creel's build is.
    if (key != "library_build_type") table.rows.push_back({{key}, {value}});
  }
  page.add(table);
}

}  // namespace

Page benchmark_page(const results::Results& results) {
  const std::vector<Score> scores = scoreboard::score(results);
  if (results.benchmarks.empty()) throw results::ResultsError("these results hold no benchmark");
  Page page("creel benchmarks");
  add_ratios(page, scores);
  add_scaling(page, results.benchmarks);
  add_latencies(page, results.benchmarks);
  add_counters(page, results);
  add_machine(page, results);
  return page;
}

}  // namespace creel::report
