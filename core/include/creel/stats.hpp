#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>

namespace creel {

/// A pool's run state. It only moves forward.
enum class State {
  running,     ///< Accepts tasks.
  shutdown,    ///< Rejects new tasks and runs those that it accepted.
  stop,        ///< Has handed back its queue and asked running tasks to stop.
  tidying,     ///< Has no worker left, and is calling `on_terminated`.
  terminated,  ///< Done.
};

/// A pool's sizes and totals. Whenever nothing is in motion,
/// `accepted == completed + dropped + active + queued`.
struct Stats {
  State state = State::running;
  std::size_t core_size = 0;
  std::size_t max_size = 0;
  std::size_t pool_size = 0;          ///< Workers, busy or idle.
  std::size_t largest_pool_size = 0;  ///< Since the pool began.
  std::size_t active = 0;             ///< Tasks that are running, or have been handed to a worker.
  std::size_t queued = 0;             ///< Tasks that wait. A cancelled one counts until a worker reaches it.
  std::uint64_t accepted = 0;
  std::uint64_t completed = 0;   ///< Failed ones included.
  std::uint64_t failed = 0;      ///< Accepted tasks that threw.
  std::uint64_t dropped = 0;     ///< Accepted, then evicted, cancelled or handed back.
  std::uint64_t caller_ran = 0;  ///< Run inside the submit call by `caller_runs`.
  std::uint64_t rejected = 0;    ///< Any other task that was not accepted.

  friend bool operator==(const Stats&, const Stats&) = default;
};

/// Writes the enumerator's name.
std::ostream& operator<<(std::ostream& out, State state);
/// Writes every field as name=value, on one line with no line break.
std::ostream& operator<<(std::ostream& out, const Stats& stats);

}  // namespace creel
