#pragma once

#include <cstddef>
#include <cstdint>

// The faults that a round injects. The linker sends the library's calls for threads and memory here, so the
// library is the one that ships.

namespace creel::stress {

/// Each is the odds of one call failing, or 0 for never.
struct Faults {
  std::uint32_t thread_start = 0;
  std::uint32_t allocation = 0;
  std::uint32_t mapping = 0;
  /// Every new thread is interrupted by a signal about this many microseconds apart, and now and then frozen
  /// by it wherever it stands. 0 for never.
  std::uint32_t signal_period = 0;

  /// Whether a call may fail for want of a thread or of memory.
  [[nodiscard]] bool shortages() const noexcept { return thread_start + allocation + mapping != 0; }
};

/// Takes effect on every thread. `seed` steers which calls fail.
void inject(const Faults& faults, std::uint64_t seed);

/// While this lives, no call of the calling thread fails (or with false, they may again).
class Shelter {
 public:
  explicit Shelter(bool sheltered = true) noexcept;
  Shelter(const Shelter&) = delete;
  Shelter& operator=(const Shelter&) = delete;
  ~Shelter();

 private:
  bool before_;
};

/// What the process holds now, and has been through so far.
struct Usage {
  std::size_t pool_threads;
  std::size_t mapped_bytes;
  std::size_t heap_bytes;
  std::uint64_t failed_starts;
  std::uint64_t failed_allocations;
  std::uint64_t failed_mappings;
  std::uint64_t signals;
  std::uint64_t freezes;
};

[[nodiscard]] Usage usage();

/// While this lives the calling thread gets the round's signals. A pool's threads have one from their start.
class Interruptions {
 public:
  Interruptions() noexcept;
  Interruptions(const Interruptions&) = delete;
  Interruptions& operator=(const Interruptions&) = delete;
  ~Interruptions();
};

}  // namespace creel::stress
