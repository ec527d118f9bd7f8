// A user's program. Plain memory crosses between threads by way of the pool alone, so a sanitizer reports any
// hand-over that it cannot see.

#include <array>
#include <cstddef>
#include <cstdio>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

#include <creel/executor.hpp>

#if defined(CREEL_WITH_HWLOC) || defined(CREEL_WITH_YAML)
#error "creel's compile definitions reached its user"
#endif

namespace {

constexpr std::size_t tasks = 1200;

bool futures_deliver(creel::Executor& pool) {
  std::vector<creel::Future<std::string>> futures;
  for (std::size_t i = 0; i < tasks; ++i) {
    futures.push_back(pool.submit([text = std::string(40, 'x'), i] { return text + std::to_string(i); }));
  }
  for (std::size_t i = 0; i < tasks; ++i) {
    if (!futures[i].get().ends_with(std::to_string(i))) return false;
  }
  return true;
}

bool wait_idle_publishes(creel::Executor& pool) {
  std::vector<std::size_t> results(tasks);
  for (std::size_t i = 0; i < tasks; ++i) {
    results[i] = 1;
    pool.execute([&results, i, large = std::array<std::size_t, 16>{1}] { results[i] += large[0]; });
  }
  pool.wait_idle();
  return std::accumulate(results.begin(), results.end(), std::size_t{0}) == 2 * tasks;
}

}  // namespace

int main() {
  std::vector queues{creel::Queue::unbounded(), creel::Queue::bounded(16), creel::Queue::handoff(),
                     creel::Queue::priority(2)};
  try {
    queues.push_back(creel::Executor({.queue = creel::Queue::sharded()}).options().queue);
  } catch (const std::invalid_argument& left_out) {
    std::puts(left_out.what());
  }
  for (const creel::Queue queue : queues) {
    creel::Executor pool(
        {.core_size = 2, .max_size = 4, .queue = queue, .on_saturation = creel::Saturation::block});
    if (!futures_deliver(pool) || !wait_idle_publishes(pool)) {
      std::puts("wrong results");
      return 1;
    }
  }
}
