#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>

#include "bench/harness/meter.hpp"
#include "bench/pools/roster.hpp"

// Every workload that runs on any pool. docs/benchmarks.md says what each one measures.

namespace creel::bench {

/// Makes a pool and takes one sample of it, in a process of its own.
using Workload = std::function<void(Meter&, const PoolKind&)>;

struct Flood {
  std::size_t submitters;
  std::size_t workers;
  std::size_t tasks = 100'000;
  Capture capture = Capture::bytes_8;
};

// throughput.cpp
Workload flood(Flood shape);
/// Submits to one worker that is held, then lets it drain the queue, so the two never contend.
Workload backlog(std::size_t tasks, Capture capture = Capture::bytes_8);
Workload tree(std::size_t workers, std::uint32_t nodes, std::uint32_t fanout);
/// With a batch of one, these are round trips.
Workload futures(std::size_t workers, std::size_t batches, std::size_t batch);
/// Sets `slowdown`: the time per flooded task after the submitters have come and gone, over that before.
Workload churn(std::size_t workers, std::size_t submitters);
/// Makes a pool, runs one task and destroys the pool.
Workload lifecycle(std::size_t workers);

// latency.cpp
/// Sets the quantiles of `submit_` and `start_`.
Workload paced(std::size_t workers, std::chrono::microseconds period, std::size_t tasks);

// jobs.cpp
/// Sets `slowdown`: the time taken, over that of bare threads that split the work evenly.
Workload compute(std::size_t workers, std::chrono::nanoseconds each, std::size_t tasks);
/// Sets `unused_workers`.
Workload sleepers(std::size_t workers);
Workload hash_files(std::size_t workers);
Workload request_mix(std::size_t most_workers);

// memory.cpp; both set `bytes`.
Workload idle_memory(std::size_t workers);
Workload queued_memory();

// conditions.cpp
Workload on_one_cpu(Workload workload);
/// With another process spinning on each CPU.
Workload on_busy_cpus(Workload workload);

}  // namespace creel::bench
