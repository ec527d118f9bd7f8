// Tasks that do nothing, so that all the time is the pool's.

#include <atomic>
#include <limits>
#include <memory>
#include <stdexcept>
#include <system_error>
#include <thread>
#include <vector>

#include <pthread.h>

#include "bench/harness/cycle_clock.hpp"
#include "bench/harness/tally.hpp"
#include "bench/workloads/hold.hpp"
#include "bench/workloads/workloads.hpp"

namespace creel::bench {
namespace {

// The calling thread is submitter 0, and starts the clock once the others are up and waiting.
void flood_once(Meter& meter, Pool& pool, const Flood& shape) {
  const std::size_t tasks = meter.sized(shape.tasks);
  const auto submit_share = [&](std::size_t index) {
    pool.flood(tasks * index / shape.submitters, tasks * (index + 1) / shape.submitters, shape.capture);
  };
  std::atomic<std::size_t> missing{shape.submitters};
  std::vector<std::jthread> others;
  for (std::size_t index = 1; index < shape.submitters; ++index) {
    others.emplace_back([&, index] {
      --missing;
      while (missing > 0) std::this_thread::yield();
      submit_share(index);
    });
  }
  while (missing > 1) std::this_thread::yield();

  const Tally tally;
  meter.start();
  --missing;
  submit_share(0);
  tally.await(Completions::of_first(tasks));
  meter.stop(tasks);
}

double best_flood_ns(Pool& pool, std::size_t tasks) {
  double best = std::numeric_limits<double>::infinity();
  for (int attempt = 0; attempt < 5; ++attempt) {
    const Tally tally;
    const auto began = ticks();
    pool.flood(0, tasks, Capture::bytes_8);
    tally.await(Completions::of_first(tasks));
    best = std::min(best, ns_between(began, ticks()));
  }
  return best;
}

// Each thread's stack, and with it its thread-local storage, is at an address of its own. Left to the C
// library they would all reuse one, and a queue that tells threads apart by address would see a single
// submitter.
void submit_from_new_threads(Pool& pool, std::size_t threads) {
  constexpr std::size_t stack_bytes = std::size_t{2} << 20;
  constexpr std::size_t stride = 256;
  const auto stacks = std::make_unique_for_overwrite<std::byte[]>(stack_bytes + threads * stride);
  const auto submit_one = [](void* target) -> void* {
    static_cast<Pool*>(target)->flood(0, 1, Capture::bytes_8);
    return nullptr;
  };
  const Tally tally;
  for (std::size_t index = 0; index < threads; ++index) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, &stacks[index * stride], stack_bytes);
    pthread_t thread{};
    const int error = pthread_create(&thread, &attributes, submit_one, &pool);
    pthread_attr_destroy(&attributes);
    if (error != 0) throw std::system_error(error, std::generic_category(), "pthread_create");
    pthread_join(thread, nullptr);
  }
  tally.await({.count = threads});
}

}  // namespace

Workload flood(Flood shape) {
  return [shape](Meter& meter, const PoolKind& kind) {
    const auto pool = kind.make_warm(shape.workers);
    meter.repeat([&] { flood_once(meter, *pool, shape); });
  };
}

Workload backlog(std::size_t tasks, Capture capture) {
  return [=](Meter& meter, const PoolKind& kind) {
    const auto pool = kind.make_warm(1);
    meter.repeat([&] {
      const Tally tally;
      Hold hold;
      hold.occupy(*pool, tasks);
      meter.start();
      pool->flood(0, tasks, capture);
      hold.release();
      tally.await(Completions::of_first(tasks + 1));
      meter.stop(tasks);
    });
  };
}

Workload tree(std::size_t workers, std::uint32_t nodes, std::uint32_t fanout) {
  return [=](Meter& meter, const PoolKind& kind) {
    const auto pool = kind.make_warm(workers);
    const auto tasks = static_cast<std::uint32_t>(meter.sized(nodes));
    meter.repeat([&] {
      const Tally tally;
      meter.start();
      pool->tree(tasks, fanout);
      tally.await(Completions::of_first(tasks));
      meter.stop(tasks);
    });
  };
}

Workload futures(std::size_t workers, std::size_t batches, std::size_t batch) {
  return [=](Meter& meter, const PoolKind& kind) {
    const auto pool = kind.make_warm(workers);
    const std::size_t rounds = meter.sized(batches);
    const std::size_t each = meter.sized(batch);
    const auto expected = Completions::of_first(rounds * each);
    meter.repeat([&] {
      const Tally tally;
      meter.start();
      const std::uint64_t sum = pool->futures(rounds, each);
      meter.stop(expected.count);
      tally.await(expected);
      if (sum != expected.id_sum) throw std::runtime_error("a future held the wrong value");
    });
  };
}

Workload churn(std::size_t workers, std::size_t submitters) {
  return [=](Meter& meter, const PoolKind& kind) {
    const Flood shape{1, workers};
    const auto pool = kind.make_warm(workers);
    const double before = best_flood_ns(*pool, meter.sized(shape.tasks));
    submit_from_new_threads(*pool, meter.sized(submitters));
    meter.set("slowdown", best_flood_ns(*pool, meter.sized(shape.tasks)) / before);
    meter.repeat([&] { flood_once(meter, *pool, shape); });
  };
}

Workload lifecycle(std::size_t workers) {
  return [=](Meter& meter, const PoolKind& kind) {
    meter.repeat([&] {
      meter.start();
      if (kind.make(workers)->futures(1, 1) != 0) throw std::runtime_error("a future held the wrong value");
      meter.stop(1);
    });
  };
}

}  // namespace creel::bench
