#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <iomanip>
#include <iostream>
#include <random>
#include <sstream>
#include <vector>

#include "stress/flags.hpp"
#include "stress/rounds.hpp"
#include "stress/verdict.hpp"

namespace creel::stress {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr std::array all_rounds{&mixed, &flood, &relay, &meeting, &services};
/// Of each 16 rounds, how many are of each kind.
constexpr std::array<std::size_t, all_rounds.size()> shares{9, 1, 2, 2, 2};

/// What the heap may hold between rounds above its start: the allocator's caches and creel's per-thread
/// slots.
constexpr std::size_t heap_allowance = 256 * std::size_t{1024};

struct Settings {
  std::uint64_t tasks = 1'000'000;
  std::uint64_t seed = std::random_device()();
  std::uint64_t repeat = 0;
  std::uint64_t hang = 120;
  Size size;
  /// A round's seed picks one of these.
  std::vector<std::size_t> kinds;
};

Settings parse(int argc, char** argv) {
  Settings s;
  const auto names = parse_flags(
      argc, argv, "creel-stress [FLAG...] [mixed|flood|relay|meeting|services...]",
      {{"tasks", s.tasks, 1, "Play rounds until the pools have accepted this many tasks (1000000)"},
       {"seed", s.seed, 0, "The first round's seed; each later round has the next (random)"},
       {"repeat", s.repeat, 1, "Instead, play the first round this many times"},
       {"crowd", s.size.crowd, 1, "Multiply the numbers of submitters and workers (1)"},
       {"flood", s.size.flood, 1, "The most tasks in one flood (100000)"},
       {"hang", s.hang, 1, "Seconds after which a round counts as hung (120)"}});
  for (const std::string_view name : names) {
    const auto* found = std::ranges::find(all_rounds, name, &Round::name);
    if (found == all_rounds.end()) {
      std::cerr << argv[0] << ": no kind of round is called '" << name << "'; --help lists them\n";
      std::exit(2);
    }
    s.kinds.push_back(static_cast<std::size_t>(found - all_rounds.begin()));
  }
  for (std::size_t kind = 0; names.empty() && kind < shares.size(); ++kind)
    s.kinds.insert(s.kinds.end(), shares[kind], kind);
  return s;
}

class Run {
 public:
  explicit Run(const Settings& settings) : settings_(settings), heap_at_start_(usage().heap_bytes) {}

  [[nodiscard]] bool done() const {
    return settings_.repeat != 0 ? all_.rounds == settings_.repeat : all_.tasks >= settings_.tasks;
  }

  void play_round() {
    const std::uint64_t seed = settings_.seed + (settings_.repeat != 0 ? 0 : all_.rounds);
    const std::size_t kind = settings_.kinds[seed % settings_.kinds.size()];
    const Clock::time_point start = Clock::now();
    const std::uint64_t tasks = play(*all_rounds[kind], seed);
    for (Total* total : {&all_, &totals_[kind]}) total->add(tasks, Clock::now() - start);

    const Usage now = usage();
    check(now.pool_threads == 0, "a destroyed pool leaves no thread");
    check(now.mapped_bytes == 0, "a destroyed pool leaves no mapping");
    heap_growth_ = std::max(heap_growth_, now.heap_bytes - std::min(now.heap_bytes, heap_at_start_));
    check(heap_growth_ <= heap_allowance, "the heap stays flat");
  }

  void print() const {
    for (std::size_t kind = 0; kind < totals_.size(); ++kind) totals_[kind].print(all_rounds[kind]->name);
    all_.print("all");
    const Usage now = usage();
    rusage self{};
    getrusage(RUSAGE_SELF, &self);
    std::cout << "injected: " << now.failed_starts << " failed thread starts, " << now.failed_allocations
              << " failed allocations, " << now.failed_mappings << " failed mappings, " << now.signals
              << " signals, " << now.freezes << " freezes\nmemory: between rounds the heap was at most "
              << heap_growth_ / 1024 << " KiB above its start; peak resident " << self.ru_maxrss / 1024
              << " MiB\n";
  }

 private:
  struct Total {
    void add(std::uint64_t accepted, Seconds took) {
      ++rounds;
      tasks += accepted;
      time += took;
    }
    void print(std::string_view name) const {
      std::cout << std::setw(9) << name << std::setw(9) << rounds << " rounds" << std::setw(12) << tasks
                << " tasks" << std::setw(8) << std::fixed << std::setprecision(1) << time.count() << " s\n";
    }

    std::uint64_t rounds = 0;
    std::uint64_t tasks = 0;
    Seconds time{};
  };

  std::uint64_t play(const Round& round, std::uint64_t seed) const {
    Plan plan(seed, settings_.size);
    round.adjust(plan);
    std::ostringstream text;
    text << "a round of " << describe(plan) << "\nTo play it again: creel-stress --seed " << seed
         << " --crowd " << settings_.size.crowd << " --flood " << settings_.size.flood << " --repeat 1000 "
         << round.name;
    begin_round(text.str(), std::chrono::seconds(settings_.hang));
    inject(plan.faults, plan.dice.next());
    return round.play(plan);
  }

  const Settings& settings_;
  const std::size_t heap_at_start_;
  std::size_t heap_growth_ = 0;
  std::array<Total, all_rounds.size()> totals_;
  Total all_;
};

}  // namespace
}  // namespace creel::stress

int main(int argc, char** argv) {
  using namespace creel::stress;
  const Shelter shelter;
  const Settings settings = parse(argc, argv);
  report_crashes();
  std::cout << "seed " << settings.seed << '\n' << std::flush;
  Run run(settings);
  while (!run.done()) run.play_round();
  run.print();
}
