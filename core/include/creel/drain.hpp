#pragma once

#include <array>
#include <concepts>
#include <span>
#include <vector>

#include <creel/duration.hpp>
#include <creel/executor.hpp>

namespace creel {

namespace detail {
/// Waits until the pools are idle together, and shuts them down. False if the limit came first.
[[nodiscard]] bool wind_down(Duration limit, std::span<Executor* const> pools);
}  // namespace detail

/// Waits until all the pools are idle at the same moment, so that work may pass between them in any
/// direction, then shuts them down and returns true. Past `limit` it calls `shutdown_now` on each, destroys
/// what they hand back, and returns false without waiting for the running tasks.
///
/// On a worker of one of the pools it throws std::logic_error, and changes nothing.
inline bool drain(Duration limit, std::span<Executor* const> pools) {
  if (detail::wind_down(limit, pools)) return true;
  // Kept until all have stopped: destroying a task may give the next pool work.
  std::vector<std::vector<Task>> unrun;
  unrun.reserve(pools.size());
  for (Executor* pool : pools) unrun.push_back(pool->shutdown_now());
  return false;
}

/// The same, as `drain(30s, io, cpu)`.
template <std::same_as<Executor>... More>
bool drain(Duration limit, Executor& pool, More&... more) {
  return drain(limit, std::array{&pool, &more...});
}

}  // namespace creel
