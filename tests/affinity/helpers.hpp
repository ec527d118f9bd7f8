#pragma once

#include <gmock/gmock.h>

#include <cstddef>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include <creel/topology.hpp>

#include "affinity/src/mask.hpp"

namespace creel::test {

using Order = std::vector<std::size_t>;

/// The CPUs from `first` up to, but without, `end`.
inline CpuList cpu_range(std::size_t first, std::size_t end) {
  CpuList cpus;
  for (std::size_t cpu = first; cpu < end; ++cpu) cpus.push_back(cpu);
  return cpus;
}

/// The CPU of each place, for a placement that gives every worker its own.
inline Order order_of(const Placement& placement, const CpuList& mask, const Topology& topology) {
  Order order;
  for (const CpuList& place : places(placement, mask, topology)) {
    EXPECT_EQ(place.size(), 1U);
    order.push_back(place.at(0));
  }
  return order;
}

/// The message of the std::invalid_argument that `call` throws.
template <class Call>
std::string refusal(Call call) {
  try {
    static_cast<void>(call());
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
  return "nothing was refused";
}

/// Runs `body` on a thread of its own with this mask, so that the test's own thread keeps its mask.
template <class Body>
void with_mask(const CpuList& mask, Body body) {
  std::jthread([&] {
    ASSERT_FALSE(detail::set_affinity_mask(mask));
    body();
  }).join();
}

}  // namespace creel::test
