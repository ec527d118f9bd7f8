#pragma once

#include <array>
#include <cstddef>

#include <creel/options.hpp>

// Options as they are spelt in code.

namespace creel::stress {

inline const char* name_of(Queue::Kind kind) {
  return std::array{"automatic", "handoff", "bounded", "unbounded", "sharded", "priority"}.at(
      static_cast<std::size_t>(kind));
}

inline const char* name_of(Growth growth) {
  return std::array{"automatic", "queue_first", "threads_first"}.at(static_cast<std::size_t>(growth));
}

inline const char* name_of(Idle idle) {
  return std::array{"adaptive", "park", "spin"}.at(static_cast<std::size_t>(idle));
}

inline const char* name_of(const SaturationPolicy& policy) {
  const auto builtin = policy.builtin();
  if (!builtin) return "handler";
  return std::array{"abort", "caller_runs", "discard", "discard_oldest", "block"}.at(
      static_cast<std::size_t>(*builtin));
}

}  // namespace creel::stress
