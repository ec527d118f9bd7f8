#pragma once

// A run's heap, and the search for data races in that heap and on the threads' stacks.

#include <cstddef>

namespace creel::model {

inline constexpr std::size_t most_cells = 4096;

/// From now on `allocate` serves from a heap that reuses nothing, and no access is remembered.
void open_memory() noexcept;
/// Returns how many blocks were not freed.
std::size_t close_memory() noexcept;

[[nodiscard]] void* allocate(std::size_t size, std::size_t alignment);
/// Counts as a write to the whole block, by the instruction at `code`.
void deallocate(void* block, const void* code) noexcept;

void watch_stack(int thread, const void* base, std::size_t size) noexcept;
[[nodiscard]] bool is_watched(const void* address) noexcept;
/// The thread that runs from now on, and its vector clock.
void set_actor(int thread, const std::size_t* clock) noexcept;

/// Fails the run if this plain access races with an earlier access, or its memory has been freed.
void touch(const void* address, std::size_t size, bool writes, const void* code) noexcept;

struct CellNumber {
  /// `most_cells` for memory that is not watched.
  std::size_t index;
  /// No atomic has been here since the last plain write.
  bool fresh;
};
/// As `touch`, for an atomic access. It races only with plain writes: the object's construction and its end.
[[nodiscard]] CellNumber touch_atomic(const void* address, std::size_t size, const void* code) noexcept;

void forget(const void* address, std::size_t size) noexcept;
/// Zeroes what has been used of these bytes, as the kernel may with pages that it was given back.
void wipe(void* address, std::size_t size) noexcept;

}  // namespace creel::model
