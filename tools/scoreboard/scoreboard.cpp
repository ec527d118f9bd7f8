#include "tools/scoreboard/scoreboard.hpp"

#include <algorithm>
#include <map>
#include <span>

namespace creel::scoreboard {
namespace {

using results::Benchmark;
using results::Estimate;
using results::ResultsError;

using Pools = std::map<std::string, const Benchmark*>;

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  for (const char next : text) {
    if (next == separator) {
      parts.emplace_back();
    } else {
      parts.back() += next;
    }
  }
  return parts;
}

bool is_among(const std::string& pool, const std::string& against) {
  if (against == "peers") return family_of(pool) == Family::peer;
  return std::ranges::count(split(against, ','), pool) > 0;
}

// A rival with a failed or missing round is left out, since its rounds no longer line up.
std::optional<Comparison> compare(std::span<const double> own, const Pools& pools, const std::string& metric,
                                  const std::string& against) {
  std::optional<Comparison> best;
  if (std::ranges::min(own) <= 0) return best;
  for (const auto& [pool, benchmark] : pools) {
    if (benchmark->skipped || !is_among(pool, against)) continue;
    const std::vector<double> theirs = values_of(*benchmark, metric);
    if (theirs.size() != own.size()) continue;
    const double median = results::median(theirs);
    if (!best || median < best->rival_value) {
      best = {pool, median, results::estimate_median(results::paired_ratios(theirs, own))};
    }
  }
  return best;
}

Verdict judge(bool median_passes, bool interval_reaches) {
  if (median_passes) return Verdict::met;
  return interval_reaches ? Verdict::unclear : Verdict::missed;
}

std::vector<double> required_values(const Benchmark& benchmark, const std::string& metric) {
  std::vector<double> values = values_of(benchmark, metric);
  if (values.empty()) throw ResultsError("a benchmark has a target for a figure that it lacks");
  return values;
}

Score against_target(const Benchmark& benchmark, const Pools& pools, const std::string& metric,
                     const std::string& against, double least) {
  const std::vector<double> own = required_values(benchmark, metric);
  Score score{split_name(benchmark.name), metric, results::estimate_median(own),
              compare(own, pools, metric, against)};
  score.against = against;
  if (least > 0) {
    score.least_ratio = least;
    score.verdict = score.comparison ? judge(score.comparison->ratio.median >= least,
                                             score.comparison->ratio.high >= least)
                                     : Verdict::unmeasured;
  }
  return score;
}

Score against_limit(const Benchmark& benchmark, const std::string& metric, double most) {
  const Estimate value = results::estimate_median(required_values(benchmark, metric));
  return {.name = split_name(benchmark.name),
          .metric = metric,
          .value = value,
          .most_value = most,
          .verdict = judge(value.median <= most, value.low <= most)};
}

void add_scores(const Benchmark& benchmark, const Pools& pools, std::vector<Score>& scores) {
  const std::size_t before = scores.size();
  for (const auto& [counter, bound] : benchmark.runs.front().counters) {
    const std::vector<std::string> parts = split(counter, ':');
    if (parts[0] == "target" && parts.size() == 3) {
      Score found = against_target(benchmark, pools, parts[1], parts[2], bound);
      if (found.comparison || found.least_ratio) scores.push_back(std::move(found));
    } else if (parts[0] == "limit" && parts.size() == 2) {
      scores.push_back(against_limit(benchmark, parts[1], bound));
    }
  }
  if (scores.size() == before) scores.push_back(against_target(benchmark, pools, "real_time", "peers", 0));
}

}  // namespace

Name split_name(std::string_view benchmark) {
  const std::vector<std::string> parts = split(benchmark, '/');
  if (parts.size() < 3) throw ResultsError("a benchmark's name is not workload/shape/pool");
  return {parts[0] + '/' + parts[1], parts[2]};
}

Family family_of(std::string_view pool) {
  if (pool == "creel" || pool.starts_with("creel_")) return Family::creel;
  return pool.starts_with("jdk_") ? Family::jdk : Family::peer;
}

std::vector<double> values_of(const Benchmark& benchmark, const std::string& metric) {
  std::vector<double> values;
  for (const results::Run& run : benchmark.runs) {
    if (metric == "real_time") {
      values.push_back(run.real_ns);
    } else if (const auto found = run.counters.find(metric); found != run.counters.end()) {
      values.push_back(found->second);
    }
  }
  return values;
}

std::string_view to_string(Verdict verdict) {
  switch (verdict) {
    case Verdict::met:
      return "met";
    case Verdict::unclear:
      return "unclear";
    case Verdict::missed:
      return "MISSED";
    case Verdict::unmeasured:
      return "no peer";
    case Verdict::failed:
      return "FAILED";
    case Verdict::none:
      break;
  }
  return "";
}

std::vector<Score> score(const results::Results& results) {
  const auto format = results.context.find("creel_bench_format");
  if (format == results.context.end()) throw ResultsError("these are not creel-bench's results");
  if (format->second != "1") throw ResultsError("these results are in a format other than version 1");

  std::map<std::string, Pools> rows;
  for (const Benchmark& benchmark : results.benchmarks) {
    const Name name = split_name(benchmark.name);
    rows[name.row][name.pool] = &benchmark;
  }
  std::vector<Score> scores;
  for (const Benchmark& benchmark : results.benchmarks) {
    const Name name = split_name(benchmark.name);
    if (benchmark.skipped) {
      scores.push_back({.name = name, .verdict = Verdict::failed, .error = benchmark.reason});
    } else if (family_of(name.pool) == Family::creel && !benchmark.runs.empty()) {
      add_scores(benchmark, rows[name.row], scores);
    }
  }
  return scores;
}

}  // namespace creel::scoreboard
