// Open-loop load: each task is due at a fixed time, whatever became of the one before it. A stall therefore
// counts against every task that was due while it lasted.

#include <array>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "bench/harness/cycle_clock.hpp"
#include "bench/harness/quantile.hpp"
#include "bench/harness/tally.hpp"
#include "bench/workloads/workloads.hpp"

namespace creel::bench {
namespace {

class StartTimes final : public Job {
 public:
  explicit StartTimes(std::size_t tasks) : at(tasks) {}
  void run(std::uint64_t id) override { at[id] = ticks(); }

  std::vector<std::uint64_t> at;
};

struct Send {
  std::uint64_t due = 0;
  std::uint64_t called = 0;
  std::uint64_t returned = 0;
};

// Sleeps through most of a long wait, as a real submitter would, and spins through the rest to be on time.
std::uint64_t wait_until(std::uint64_t due) {
  constexpr double spin_ns = 250'000;
  std::uint64_t now = ticks();
  if (const double left_ns = ns_between(now, due); left_ns > spin_ns) {
    std::this_thread::sleep_for(std::chrono::duration<double, std::nano>(left_ns - spin_ns));
  }
  while (now < due) now = ticks();
  return now;
}

void set_quantiles(Meter& meter, const std::string& prefix, std::vector<double>& times) {
  constexpr std::array<std::pair<const char*, std::size_t>, 5> quantiles{
      {{"p50", 500}, {"p90", 900}, {"p99", 990}, {"p999", 999}, {"max", 1000}}};
  for (const auto& [name, per_mille] : quantiles) {
    meter.set(prefix + name + "_ns", quantile(times, per_mille));
  }
}

}  // namespace

Workload paced(std::size_t workers, std::chrono::microseconds period, std::size_t tasks) {
  return [=](Meter& meter, const PoolKind& kind) {
    const auto period_ticks = static_cast<std::uint64_t>(
        std::chrono::duration<double, std::nano>(period).count() * cycle_clock().ticks_per_ns);
    std::vector<Send> sends(meter.sized(tasks));
    StartTimes starts(sends.size());
    std::vector<double> submit_ns;
    std::vector<double> start_ns;
    double pacing_cpu_ns = 0;

    const auto pool = kind.make_warm(workers);
    meter.repeat([&] {
      const std::size_t count = meter.timed() ? sends.size() : sends.size() / 4 + 1;
      const Tally tally;
      meter.start();
      const double own_cpu_before = thread_cpu_ns();
      std::uint64_t due = ticks();
      for (std::size_t id = 0; id < count; ++id) {
        due += period_ticks;
        const std::uint64_t called = wait_until(due);
        pool->post(starts, id);
        sends[id] = {due, called, ticks()};
      }
      tally.await(Completions::of_first(count));
      const double own_cpu_ns = thread_cpu_ns() - own_cpu_before;
      meter.stop(count);
      if (!meter.timed()) return;

      double in_calls_ns = 0;
      for (std::size_t id = 0; id < count; ++id) {
        in_calls_ns += submit_ns.emplace_back(ns_between(sends[id].called, sends[id].returned));
        start_ns.push_back(ns_between(sends[id].due, starts.at[id]));
      }
      pacing_cpu_ns += std::max(own_cpu_ns - in_calls_ns, 0.0);
    });

    set_quantiles(meter, "submit_", submit_ns);
    set_quantiles(meter, "start_", start_ns);
    const Figures& figures = meter.figures();
    meter.set("real_time", figures.at("start_p50_ns"));
    meter.set("cpu_ns", figures.at("cpu_ns") - pacing_cpu_ns / figures.at("operations"));
  };
}

}  // namespace creel::bench
