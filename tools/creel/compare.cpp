#include "tools/gate/compare.hpp"

#include <iostream>

#include "tools/creel/progress.hpp"
#include "tools/creel/subcommand.hpp"
#include "tools/gate/output.hpp"

namespace creel::cli {
namespace {

constexpr int exit_regression = 1;
constexpr int exit_unclear = 3;

class CompareCommand final : public Subcommand {
 public:
  [[nodiscard]] About about() const override {
    return {
        "compare",
        "Gate a Google Benchmark program against an older build of it. Exits 0 for no regression, 1 for a "
        "regression, 2 for a failure, 3 if too noisy to tell",
        "creel compare old/creel-bench new/creel-bench --filter '^gate/' --threshold 10%"};
  }

  void declare(Flags& flags) override {
    flags.value("OLD", settings_.old_program, "The baseline program").required();
    flags.value("NEW", settings_.new_program, "The program to judge").required();
    flags.value("--filter", settings_.filter,
                "Compare the benchmarks that match this expression (default: all)");
    flags.percentage("--threshold", settings_.rule.threshold,
                     "The slowdown that is a regression (default: 10%)");
    flags.value("--budget", settings_.budget, "Start no more runs after this long (default: 60s)");
    flags.percentage("--confidence", settings_.rule.confidence, "Of the intervals (default: 95%)");
    flags.choice("--clock", settings_.clock, {{"real", gate::Clock::real}, {"cpu", gate::Clock::cpu}},
                 "The time to compare (default: real)");
    flags.value("--min-time", settings_.min_time, "The least length of one run (default: 20ms)");
    flags.value("--timeout", settings_.timeout,
                "A program that runs this long has hung (default: the budget, and at least 10s)");
  }

  int run(Format format) override {
    const gate::Comparison comparison = compare_with_progress();
    std::cout << (format == Format::json ? gate::to_json : gate::to_text)(comparison, settings_.rule);
    const gate::Verdict verdict = gate::overall(comparison.findings);
    if (verdict == gate::Verdict::regression) return exit_regression;
    return verdict == gate::Verdict::unclear ? exit_unclear : 0;
  }

 private:
  [[nodiscard]] gate::Comparison compare_with_progress() const {
    ProgressBar bar("Comparing");
    return gate::compare(settings_, [&bar](double done) { bar.update(done); });
  }

  gate::Settings settings_;
};

}  // namespace

Subcommand& compare_command() {
  static CompareCommand command;
  return command;
}

}  // namespace creel::cli
