#include <creel/drain.hpp>

#include <algorithm>
#include <cstdint>

#include <creel/sync/deadline.hpp>

namespace creel::detail {
namespace {

using Pools = std::span<Executor* const>;

std::uint64_t accepted_by(Pools pools) noexcept {
  std::uint64_t sum = 0;
  for (const Executor* pool : pools) sum += pool->stats().accepted;
  return sum;
}

bool each_idle(Pools pools, sync::Deadline deadline) {
  return std::ranges::all_of(pools, [&](Executor* pool) { return pool->pool()->wait_idle(deadline); });
}

}  // namespace

// If each pool was idle at some moment of a round in which none accepted a task, all are idle at its end. A
// worker passes a continuation on before its own pool counts as idle, so none is lost between two.
bool wind_down(Duration limit, Pools pools) {
  const sync::Deadline deadline = sync::Deadline::after(limit);
  for (Executor* pool : pools) pool->wait_idle_for(Duration::zero());  // Throws on the pool's own worker.
  for (;;) {
    const std::uint64_t before = accepted_by(pools);
    if (!each_idle(pools, deadline)) return false;
    if (accepted_by(pools) == before) break;
    if (deadline.passed()) return false;
  }
  for (Executor* pool : pools) pool->shutdown();
  // Another thread may have submitted just before the shutdown.
  if (!each_idle(pools, deadline)) return false;
  // All work is done, whether or not the threads have ended by the deadline.
  for (Executor* pool : pools) static_cast<void>(pool->pool()->await_termination(deadline));
  return true;
}

}  // namespace creel::detail
