#pragma once

// The workloads of composition, written once over what each library calls a continuation or a parallel loop.

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <vector>

#include "bench/harness/meter.hpp"

namespace creel::bench {

struct Chain {
  std::size_t workers;
  std::size_t links;
};

/// Times a link. `run(links)` hangs that many increments on a promise, sets it to 0, and gets the last value.
template <class Run>
void time_chains(Meter& meter, const Chain& shape, Run run) {
  const std::size_t chains = meter.sized(10'000, shape.links) / shape.links;
  meter.repeat([&] {
    meter.start();
    for (std::size_t chain = 0; chain < chains; ++chain) {
      if (run(shape.links) != shape.links) throw std::runtime_error("a continuation was lost");
    }
    meter.stop(chains * shape.links);
  });
}

struct Loop {
  enum class Cost { even, rising, spike };

  std::size_t threads;  ///< The caller included.
  std::size_t indices;
  std::size_t loops;  ///< In one trial.
  Cost cost;

  [[nodiscard]] std::size_t steps(std::size_t index) const {
    if (cost == Cost::rising) return index;
    return index < indices / 16 ? 8'000 : 8;
  }
};

/// Times a loop. `parallel(count, body)` calls `body` for each index below `count`.
template <class Parallel>
void time_loops(Meter& meter, const Loop& shape, Parallel parallel) {
  std::vector<std::uint64_t> cells(shape.indices);
  const std::size_t loops = meter.sized(shape.loops);
  const auto trial = [&](auto body) {
    meter.start();
    for (std::size_t loop = 0; loop < loops; ++loop) parallel(shape.indices, body);
    meter.stop(loops);
  };
  std::uint64_t visits = 0;
  meter.repeat([&] {
    // The low half of a cell counts its visits, and the high half keeps the work from being optimised away.
    const auto visit = [cell = cells.data()](std::size_t index, std::size_t steps) {
      std::uint64_t noise = cell[index] + index;
      for (; steps > 0; --steps) noise = (noise ^ noise >> 29) * 0x9e3779b97f4a7c15;
      cell[index] += noise << 32 | 1;
    };
    if (shape.cost == Loop::Cost::even) {
      trial([visit](std::size_t index) { visit(index, 2); });
    } else {
      trial([visit, shape](std::size_t index) { visit(index, shape.steps(index)); });
    }
    visits += loops;
  });
  for (const std::uint64_t cell : cells) {
    if (static_cast<std::uint32_t>(cell) != visits) throw std::runtime_error("an index was not visited once");
  }
}

void chain_on_folly(Meter& meter, const Chain& shape);
void loop_on_tbb(Meter& meter, const Loop& shape);

}  // namespace creel::bench
