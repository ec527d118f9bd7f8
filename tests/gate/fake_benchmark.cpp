// A real Google Benchmark program with made-up times. The variable FAKE chooses what is wrong with it.

#include <benchmark/benchmark.h>

#include <cmath>
#include <cstdlib>
#include <iostream>
#include <string_view>

namespace {

bool fake(std::string_view fault) {
  const char* chosen = std::getenv("FAKE");
  return chosen != nullptr && chosen == fault;
}

auto* add(const char* name, double seconds, bool skip = false) {
  const auto body = [seconds, skip](benchmark::State& state) {
    if (skip) state.SkipWithError("no such device");
    while (state.KeepRunning()) state.SetIterationTime(seconds);
    state.counters["undefined"] = NAN;
  };
  return benchmark::RegisterBenchmark(name, body)->UseManualTime()->Iterations(1);
}

}  // namespace

int main(int argc, char** argv) {
  std::cout << "A banner, which is no result\n";
  benchmark::Initialize(&argc, argv);
  if (!fake("missing")) add("sort", fake("slow") ? 1.2e-3 : fake("zero") ? 0 : 1e-3, fake("skip"));
  if (fake("twice")) add("sort", 1);
  add("map<a[2], (b*)>{+?|^$.\\}", 5e-6)
      ->Unit(fake("seconds") ? benchmark::kSecond : benchmark::kMicrosecond)
      ->Repetitions(2)
      ->ReportAggregatesOnly();
  benchmark::RunSpecifiedBenchmarks();
}
