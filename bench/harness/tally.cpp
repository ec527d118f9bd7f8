#include "bench/harness/tally.hpp"

#include <algorithm>
#include <chrono>
#include <deque>
#include <mutex>
#include <stdexcept>
#include <string>
#include <thread>

#include "bench/harness/cycle_clock.hpp"

namespace creel::bench {
namespace {

struct alignas(128) Line {
  Completions completions;
};

std::mutex lines_mutex;
std::deque<Line> lines;  // A line outlives its thread.

Completions total() {
  const std::lock_guard lock(lines_mutex);
  Completions sum;
  for (const Line& line : lines) {
    sum.count += __atomic_load_n(&line.completions.count, __ATOMIC_ACQUIRE);
    sum.id_sum += __atomic_load_n(&line.completions.id_sum, __ATOMIC_RELAXED);
  }
  return sum;
}

// A waiter that spins takes a CPU from the workers, and one that sleeps sees the end late. So it sleeps for
// half of the time that seems left, never long beside the time spent, and yields through the last stretch.
void pause(double elapsed_ns, std::uint64_t done, std::uint64_t left) {
  constexpr double shortest_sleep_ns = 50'000;
  const double left_ns = elapsed_ns * static_cast<double>(left) / static_cast<double>(done + 1);
  const double sleep_ns = std::min(left_ns / 2, elapsed_ns / 8);
  if (sleep_ns < shortest_sleep_ns) {
    std::this_thread::yield();
  } else {
    std::this_thread::sleep_for(std::chrono::duration<double, std::nano>(sleep_ns));
  }
}

}  // namespace

Completions* detail::enrol_this_thread() {
  const std::lock_guard lock(lines_mutex);
  return own_completions = &lines.emplace_back().completions;
}

Tally::Tally() : before_(total()), began_(ticks()) {}

Completions Tally::so_far() const {
  const Completions now = total();
  return {now.count - before_.count, now.id_sum - before_.id_sum};
}

void Tally::await(Completions expected) const {
  Completions seen = so_far();
  for (; seen.count < expected.count; seen = so_far()) {
    pause(ns_between(began_, ticks()), seen.count, expected.count - seen.count);
  }
  if (seen.count != expected.count || seen.id_sum != expected.id_sum) {
    throw std::runtime_error("the pool did not run each of " + std::to_string(expected.count) +
                             " tasks exactly once");
  }
}

}  // namespace creel::bench
