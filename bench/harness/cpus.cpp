#include "bench/harness/cpus.hpp"

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdint>
#include <limits>
#include <system_error>
#include <thread>

#include <sched.h>

#include "bench/harness/cycle_clock.hpp"
#include "bench/harness/quantile.hpp"

namespace creel::bench {
namespace {

// One cpu_set_t ends at CPU 1023; the kernel's own limit is 8,192.
using Mask = std::array<cpu_set_t, 8>;

}  // namespace

std::vector<std::size_t> allowed_cpus() {
  Mask mask{};
  if (sched_getaffinity(0, sizeof mask, mask.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "sched_getaffinity");
  }
  std::vector<std::size_t> cpus;
  for (std::size_t cpu = 0; cpu < mask.size() * CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET_S(cpu, sizeof mask, mask.data())) cpus.push_back(cpu);
  }
  return cpus;
}

void confine_to(std::span<const std::size_t> cpus) {
  Mask mask{};
  for (const std::size_t cpu : cpus) CPU_SET_S(cpu, sizeof mask, mask.data());
  if (sched_setaffinity(0, sizeof mask, mask.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "sched_setaffinity");
  }
}

std::optional<double> line_round_trip_ns() {
  const std::vector<std::size_t> cpus = allowed_cpus();
  if (cpus.size() < 2) return std::nullopt;

  // The server writes odd numbers, and the partner answers each with the next.
  constexpr auto game_over = std::numeric_limits<std::uint64_t>::max();
  struct alignas(128) {
    std::atomic<std::uint64_t> value{0};
  } ball;
  std::array<double, 15> rallies{};

  std::thread partner([&] {
    confine_to(std::span(cpus).last(1));
    for (std::uint64_t seen = 0; seen != game_over; seen = ball.value.load(std::memory_order_relaxed)) {
      if (seen % 2 == 1) ball.value.store(seen + 1, std::memory_order_relaxed);
    }
  });
  std::thread server([&] {
    confine_to(std::span(cpus).first(1));
    constexpr int trips = 32;
    std::uint64_t next = 1;
    for (double& rally : rallies) {
      const auto began = ticks();
      for (int trip = 0; trip < trips; ++trip, next += 2) {
        ball.value.store(next, std::memory_order_relaxed);
        while (ball.value.load(std::memory_order_relaxed) == next) {
        }
      }
      rally = ns_between(began, ticks()) / trips;
    }
    ball.value.store(game_over, std::memory_order_relaxed);
  });
  server.join();
  partner.join();
  return quantile(rallies, 500);
}

}  // namespace creel::bench
