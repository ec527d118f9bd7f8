// What a pool holds.

#include <algorithm>
#include <thread>

#include "bench/harness/footprint.hpp"
#include "bench/harness/tally.hpp"
#include "bench/workloads/hold.hpp"
#include "bench/workloads/workloads.hpp"

namespace creel::bench {
namespace {

constexpr std::size_t burst = 100'000;

}  // namespace

Workload idle_memory(std::size_t workers) {
  return [=](Meter& meter, const PoolKind& kind) {
    const Footprint before = footprint();
    const auto pool = kind.make_warm(workers);
    const Tally tally;
    pool->flood(0, meter.sized(burst), Capture::bytes_8);
    tally.await(Completions::of_first(meter.sized(burst)));
    std::this_thread::sleep_for(std::chrono::milliseconds(200));  // A burst's memory is kept for a while.
    // The operation is a rest, so `cpu_ns` is what the pool burns in 5 ms of being idle.
    meter.repeat([&] {
      meter.start();
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
      meter.stop(1);
    });
    meter.set("bytes", growth_since(before));
  };
}

Workload queued_memory() {
  return [](Meter& meter, const PoolKind& kind) {
    const auto pool = kind.make_warm(1);
    const std::size_t tasks = meter.sized(burst);
    const Footprint before = footprint();
    double most = 0;
    meter.repeat([&] {
      const Tally tally;
      Hold hold;
      hold.occupy(*pool, tasks);
      meter.start();
      pool->flood(0, tasks, Capture::bytes_8);
      meter.stop(tasks);
      most = std::max(most, growth_since(before));
      hold.release();
      tally.await(Completions::of_first(tasks + 1));
    });
    meter.set("bytes", most / static_cast<double>(tasks));
  };
}

}  // namespace creel::bench
