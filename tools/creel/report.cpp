#include <algorithm>
#include <filesystem>
#include <iostream>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "tools/creel/subcommand.hpp"
#include "tools/report/benchmarks.hpp"
#include "tools/scoreboard/cells.hpp"

namespace creel::cli {
namespace {

using Json = nlohmann::ordered_json;

Json to_json(const scoreboard::Score& score) {
  std::string verdict(to_string(score.verdict));
  std::ranges::transform(verdict, verdict.begin(), [](unsigned char c) { return std::tolower(c); });
  Json json{{"row", score.name.row}, {"pool", score.name.pool}};
  if (!verdict.empty()) json["verdict"] = verdict;
  if (score.verdict == scoreboard::Verdict::failed) {
    json["error"] = score.error;
    return json;
  }
  json["metric"] = score.metric;
  json["median"] = score.value.median;
  if (const auto& versus = score.comparison) {
    json["rival"] = versus->rival;
    json["rival_median"] = versus->rival_value;
    json["ratio"] = versus->ratio.median;
    json["ratio_low"] = versus->ratio.low;
    json["ratio_high"] = versus->ratio.high;
  }
  if (score.least_ratio) json["target"] = *score.least_ratio;
  if (score.most_value) json["limit"] = *score.most_value;
  return json;
}

class ReportCommand final : public Subcommand {
 public:
  [[nodiscard]] About about() const override {
    return {"report",
            "Turn creel-bench's JSON into one self-contained page: ratios to the peers, latency "
            "distributions, counters and the machine",
            "creel report results.json -o report.html"};
  }

  void declare(Flags& flags) override {
    flags.value("RESULTS", results_, "What creel-bench wrote with --benchmark_out").required();
    flags.value("-o,--output", output_, "The page to write (default: report.html)");
  }

  int run(Format format) override {
    const std::vector<scoreboard::Score> scores = write_page();
    if (format == Format::text) {
      std::cout << scoreboard::tally(scores) << "\nWrote " << output_.string() << '\n';
      return 0;
    }
    Json json{{"format_version", 1}, {"page", output_.string()}, {"scores", Json::array()}};
    for (const scoreboard::Score& score : scores) json["scores"].push_back(to_json(score));
    std::cout << json.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
    return 0;
  }

 private:
  [[nodiscard]] std::vector<scoreboard::Score> write_page() const {
    if (std::error_code absent; std::filesystem::equivalent(results_, output_, absent)) {
      throw std::invalid_argument("--output would overwrite the results, " + results_.string());
    }
    const results::Results results = results::read_results(results_);
    try {
      report::benchmark_page(results).save(output_);
      return scoreboard::score(results);
    } catch (const results::ResultsError& error) {
      throw results::ResultsError(results_.string() + ": " + error.what());
    }
  }

  std::filesystem::path results_;
  std::filesystem::path output_ = "report.html";
};

}  // namespace

Subcommand& report_command() {
  static ReportCommand command;
  return command;
}

}  // namespace creel::cli
