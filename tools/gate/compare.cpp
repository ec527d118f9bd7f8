#include "tools/gate/compare.hpp"

#include <algorithm>
#include <format>
#include <random>
#include <set>
#include <stdexcept>

#include "tools/gate/interleave.hpp"
#include "tools/gate/launcher.hpp"
#include "tools/gate/program.hpp"

namespace creel::gate {
namespace {

using Benchmarks = std::vector<results::Benchmark>;

void validate(const Settings& settings) {
  const auto require = [](bool holds, const char* message) {
    if (!holds) throw std::invalid_argument(message);
  };
  require(settings.rule.threshold > 0, "--threshold must be above 0%");
  require(settings.rule.confidence >= 0.5 && settings.rule.confidence < 1,
          "--confidence must be at least 50% and below 100%");
  require(settings.budget > Duration::zero(), "--budget must be above 0");
  require(settings.min_time >= std::chrono::microseconds(1), "--min-time must be at least 1us");
  require(!settings.timeout || *settings.timeout > Duration::zero(), "--timeout must be above 0");
}

// Sorts the names into those to compare and those without a baseline.
Comparison match(const Benchmarks& in_old, const Benchmarks& in_new) {
  std::set<std::string> unmatched;
  for (const results::Benchmark& benchmark : in_new) {
    if (benchmark.skipped) {
      throw std::runtime_error(std::format("{} is skipped in NEW: {}", benchmark.name, benchmark.reason));
    }
    unmatched.insert(benchmark.name);
  }
  Comparison comparison;
  for (const results::Benchmark& benchmark : in_old) {
    if (!unmatched.contains(benchmark.name)) throw std::runtime_error(benchmark.name + " is missing in NEW");
    if (benchmark.skipped) continue;
    unmatched.erase(benchmark.name);
    comparison.names.push_back(benchmark.name);
  }
  if (comparison.names.empty()) {
    throw std::runtime_error("nothing to compare: OLD skips every benchmark: " + in_old.front().reason);
  }
  comparison.not_compared.assign(unmatched.begin(), unmatched.end());
  return comparison;
}

Benchmarks survey(const Program& program, const std::string& filter) {
  Benchmarks benchmarks = program.survey(filter);
  const auto twice = std::ranges::find_if(benchmarks, &results::Benchmark::ambiguous);
  if (twice != benchmarks.end()) {
    throw std::runtime_error(std::format(
        "several benchmarks are named {}: rename them, or leave them out with --filter", twice->name));
  }
  return benchmarks;
}

// A benchmark that asks for repetitions gives several runs in one process. They count as one sample.
double measure(const Program& program, const std::string& name, const Settings& settings) {
  std::vector<double> times;
  for (const results::Run& run : program.run(name, settings.min_time)) {
    times.push_back(settings.clock == Clock::real ? run.real_ns : run.cpu_ns);
  }
  const double time = results::median(times);
  if (time <= 0) throw std::runtime_error(name + " reports a time of 0, which has no ratio to another");
  return time;
}

}  // namespace

Comparison compare(const Settings& settings, const std::function<void(double)>& progress) {
  validate(settings);
  const auto start = std::chrono::steady_clock::now();
  const auto elapsed = [start] { return Duration(std::chrono::steady_clock::now() - start); };

  const Launcher launcher(
      settings.timeout.value_or(std::max<Duration>(settings.budget, std::chrono::seconds(10))));
  const Program old_program("OLD", settings.old_program, launcher);
  const Program new_program("NEW", settings.new_program, launcher);
  const Benchmarks in_old = survey(old_program, settings.filter);
  Comparison comparison = match(in_old, survey(new_program, settings.filter));

  const auto measure_side = [&](std::size_t benchmark, Side side) {
    return measure(side == Side::old_program ? old_program : new_program, comparison.names[benchmark],
                   settings);
  };
  const auto within_budget = [&](double settled) {
    const double spent = elapsed() / settings.budget;
    progress(std::clamp(spent, settled, 1.0));
    return spent < 1;
  };
  comparison.findings = interleave(
      {comparison.names.size(), measure_side, within_budget, std::random_device()()}, settings.rule);
  comparison.elapsed = elapsed();
  return comparison;
}

}  // namespace creel::gate
