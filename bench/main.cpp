// creel-bench: reads its flags, and hands the catalog's rows to Google Benchmark.

#include <array>
#include <charconv>
#include <exception>
#include <iostream>
#include <stdexcept>
#include <string>
#include <string_view>

#include <benchmark/benchmark.h>
#include <getopt.h>

#include "bench/catalog.hpp"
#include "bench/context.hpp"

namespace creel::bench {
namespace {

struct Flags {
  std::size_t rounds = 1;
  std::chrono::milliseconds slice{15};
  bool smoke = false;
};

void print_help() {
  std::cout << "creel-bench [--rounds=N] [--slice_ms=N] [--smoke] [Google Benchmark's flags]\n"
               "  --rounds=N    Runs everything N times over, a row's pools side by side each time (1)\n"
               "  --slice_ms=N  Times each sample for at least this long (15)\n"
               "  --smoke       Runs tiny sizes once, to check that they work\n"
               "Example: creel-bench --benchmark_filter='^flood/1x2/' --rounds=9\n\n";
  benchmark::PrintDefaultHelp();
}

std::size_t number(const std::string& flag, std::string_view text, std::size_t most) {
  std::size_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || value < 1 || value > most) {
    throw std::invalid_argument(flag + " takes a number from 1 to " + std::to_string(most) + ", not '" +
                                std::string(text) + "'");
  }
  return value;
}

Flags parse_flags(int argc, char** argv) {
  constexpr std::array<option, 4> options{{{"rounds", required_argument, nullptr, 'r'},
                                           {"slice_ms", required_argument, nullptr, 't'},
                                           {"smoke", no_argument, nullptr, 's'},
                                           {}}};
  Flags flags;
  opterr = 0;
  // The leading '-' makes an operand come back as a code too.
  for (int code = 0; (code = getopt_long_only(argc, argv, "-", options.data(), nullptr)) != -1;) {
    if (code == 'r') {
      flags.rounds = number("--rounds", optarg, 200);
    } else if (code == 't') {
      flags.slice = std::chrono::milliseconds(number("--slice_ms", optarg, 1000));
    } else if (code == 's') {
      flags.smoke = true;
    } else {
      throw std::invalid_argument(std::string("unknown or incomplete argument '") + argv[optind - 1] + "'");
    }
  }
  if (flags.smoke) flags.slice = {};
  return flags;
}

// Returns whether the sample could be taken.
bool report_sample(benchmark::State& state, const Row::Entry& entry, const Settings& settings) {
  Figures figures;
  try {
    figures = entry.measure(settings);
  } catch (const std::exception& error) {
    state.SkipWithError(error.what());
    return false;
  }
  // One iteration stands for one operation, because Google Benchmark aborts if repetitions differ in their
  // count.
  const double ns = figures.extract("real_time").mapped();
  while (state.KeepRunning()) state.SetIterationTime(ns * 1e-9);
  state.counters.insert(figures.begin(), figures.end());
  state.counters.insert(entry.targets.begin(), entry.targets.end());
  return true;
}

// Google Benchmark's own interleaving shuffles all benchmarks together, so a pool and its peer could run
// minutes apart. It does keep the order of registration: here a row's pools follow each other directly, a
// different one first in each round.
void register_round(const Catalog& catalog, const Flags& flags, std::size_t round, bool& all_worked) {
  for (const Row& row : catalog) {
    const bool gate = row.name().starts_with("gate/");
    const Settings settings{.slice = flags.slice,
                            .smoke = flags.smoke,
                            .perf_counters = round == 0 && !gate,
                            .median_trial = gate};
    const auto& entries = row.entries();
    for (std::size_t place = 0; place < entries.size(); ++place) {
      const Row::Entry& entry = entries[(place + round) % entries.size()];
      const auto run = [&entry, settings, &all_worked](benchmark::State& state) {
        all_worked &= report_sample(state, entry, settings);
      };
      benchmark::RegisterBenchmark((row.name() + '/' + entry.pool).c_str(), run)
          ->Iterations(1)
          ->UseManualTime()
          ->Unit(benchmark::kNanosecond);
    }
  }
}

int run(int argc, char** argv) {
  benchmark::Initialize(&argc, argv, print_help);
  const Flags flags = parse_flags(argc, argv);

  Catalog catalog;
  add_comparison_rows(catalog);
  add_call_rows(catalog);
  add_service_rows(catalog);
  add_compose_rows(catalog);
  add_gate_rows(catalog);
  bool all_worked = true;
  for (std::size_t round = 0; round < flags.rounds; ++round)
    register_round(catalog, flags, round, all_worked);

  add_context();
  const std::size_t matched = benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  if (matched == 0) return 2;  // Google Benchmark has said why.
  return all_worked ? 0 : 1;
}

}  // namespace
}  // namespace creel::bench

int main(int argc, char** argv) {
  try {
    return creel::bench::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "creel-bench: " << error.what() << '\n';
    return 2;
  }
}
