#pragma once

#include <cstddef>
#include <functional>

#include "support/process.hpp"

namespace creel::test {

/// Freezing takes the trap flag of x86-64. Under a sanitizer it would stop a thread inside the runtime's
/// locks.
#ifdef __x86_64__
inline constexpr bool can_freeze = native;
#else
inline constexpr bool can_freeze = false;
#endif
inline constexpr const char* why_no_freeze = "single-stepping needs x86-64, with no sanitizer or emulator";

/// An experiment that is repeated once for each instruction of `victim`.
struct Freeze {
  /// Sets the scene, on the calling thread.
  std::function<void()> before;
  /// Runs on the calling thread, and is frozen at another of its instructions each time.
  std::function<void()> victim;
  /// Runs on another thread while the victim is frozen. Returns whether it got on regardless.
  std::function<bool()> meanwhile;
};

struct FreezeResult {
  std::size_t freezes = 0;
  /// Whether the last freeze held `meanwhile` up. That ends the experiment.
  bool held_up = false;
};

/// Leaves out the instructions of shared libraries. Of more than a thousand, as an unoptimised build makes
/// them, it takes about a hundred that are evenly spaced.
[[nodiscard]] FreezeResult freeze_at_each_instruction(const Freeze& experiment);

}  // namespace creel::test
