#pragma once

#include <cstdint>
#include <string_view>

#include "stress/plan.hpp"

namespace creel::stress {

/// A kind of round. It plays one pool from its construction to its destruction, and checks it.
struct Round {
  std::string_view name;
  /// Sets `tasks`, and overrides what the round cannot leave to chance.
  void (*adjust)(Plan& plan);
  /// Returns how many tasks were accepted.
  std::uint64_t (*play)(Plan& plan);
};

/// Every call at once, from submitters and from tasks, with each task's fate in a ledger.
extern const Round mixed;
/// Tiny tasks as fast as they can be submitted: each runs once, and on a lone worker in order.
extern const Round flood;
/// Submitters that together stay within the pool's room: none is ever rejected.
extern const Round relay;
/// Tasks that can finish only if all of them run at once: none is stranded.
extern const Round meeting;
/// Strands, delayed tasks and continuations across two pools, which may shut down or die first.
extern const Round services;

}  // namespace creel::stress
