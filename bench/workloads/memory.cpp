// What a pool holds. The heap's own count misses direct mappings, and the resident size misses what is not
// yet touched, so the growth of each is taken and the larger one reported.

#include <algorithm>
#include <fstream>
#include <stdexcept>
#include <string>
#include <thread>

#include <malloc.h>

#include "bench/harness/tally.hpp"
#include "bench/workloads/hold.hpp"
#include "bench/workloads/workloads.hpp"

namespace creel::bench {
namespace {

struct Footprint {
  double heap;
  double resident;
};

double anonymous_bytes() {
  std::ifstream rollup("/proc/self/smaps_rollup");
  for (std::string word; rollup >> word;) {
    if (double kib = 0; word == "Anonymous:" && rollup >> kib) return kib * 1024;
  }
  throw std::runtime_error("cannot read /proc/self/smaps_rollup");
}

// What the pool has freed is not the pool's, so it goes back to the kernel first.
Footprint footprint() {
  malloc_trim(0);
  const struct mallinfo2 heap = mallinfo2();
  return {static_cast<double>(heap.uordblks + heap.hblkhd), anonymous_bytes()};
}

double growth_since(const Footprint& before) {
  const Footprint now = footprint();
  return std::max(now.heap - before.heap, now.resident - before.resident);
}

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
