#pragma once

#include <cstddef>

namespace creel::detail {

/// Memory that another thread frees, such as a callable too large for a queue's slot. It is cut from a chunk
/// that belongs to the allocating thread, because freeing on one thread what `malloc` gave another costs ten
/// times as much.
class Box {
 public:
  /// Throws std::bad_alloc.
  [[nodiscard]] static Box allocate(std::size_t size, std::size_t alignment);
  /// Once, on any thread.
  void free() const noexcept;

  /// The same for a future's state, which may be kept for long, and so is cut from a small chunk.
  [[nodiscard]] static void* allocate_lasting(std::size_t size, std::size_t alignment);
  static void free_lasting(void* data) noexcept;

  [[nodiscard]] void* data() const noexcept { return data_; }

  struct Chunk;

 private:
  Box(void* data, Chunk* chunk) noexcept : data_(data), chunk_(chunk) {}

  void* data_;
  Chunk* chunk_;
};

}  // namespace creel::detail
