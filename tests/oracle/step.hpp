#pragma once

#include <cstddef>
#include <string>
#include <variant>

#include <creel/options.hpp>

// The steps that both pools play. Each pool answers a step with one line: the call's outcome, its stats, and
// a letter for the fate of every task so far.

namespace creel::oracle {

enum class Fate : char {
  queued = 'q',
  running = 'r',
  done = 'd',
  done_after_stop = 's',  ///< It had been asked to stop, or interrupted.
  caller_ran = 'c',
  never_ran = 'x',
};

/// Makes a new pool. Its keep-alive is either brief enough to wait for, or never ends.
struct New {
  static constexpr Duration brief = std::chrono::microseconds(200);
  Options options;
};
/// Submits a task that runs until it is released. Tasks are numbered from 0.
struct Submit {
  std::size_t level;
};
struct Release {
  std::size_t task;
  bool throws;
};
struct Resize {
  std::size_t core_size;
  std::size_t max_size;
};
struct Shutdown {};
struct ShutdownNow {};

using Step = std::variant<New, Submit, Release, Resize, Shutdown, ShutdownNow>;

}  // namespace creel::oracle
