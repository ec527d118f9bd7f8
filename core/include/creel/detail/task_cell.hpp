#pragma once

#include <cstddef>
#include <cstring>
#include <new>

namespace creel::detail {

struct TaskCell;

/// What can be done with the callable in a cell. Each function ends the callable's life in that cell.
struct TaskOps {
  enum class Kind : unsigned char {
    plain,
    follow_up,  ///< Follows from accepted work, and so is never evicted.
    future,     ///< The cell holds a `FutureState*`, and that the callable.
    husk,       ///< Holds nothing, and is no longer outstanding.
  };

  Kind kind;
  void (*run)(TaskCell&);
  void (*destroy)(TaskCell&) noexcept;
  /// Sets `to.ops` too. Null if copying the bytes does it.
  void (*relocate)(TaskCell& from, TaskCell& to) noexcept;
  /// At least the bytes of the cell's storage that are in use.
  std::size_t size = ~std::size_t{0};
};

/// A task as it lies in a queue's slot: a callable's bytes, with no owner. It must be placed at `alignment`.
struct TaskCell {
  static constexpr std::size_t capacity = 48;
  static constexpr std::size_t alignment = alignof(std::max_align_t);

  unsigned char storage[capacity];
  const TaskOps* ops;

  template <class T>
  [[nodiscard]] T& as() noexcept {
    return *std::launder(reinterpret_cast<T*>(storage));
  }

  /// Leaves `ops` as it is, so that taking a task need not write to its slot.
  [[gnu::always_inline]] void move_to(TaskCell& to) noexcept {
    if (ops->relocate != nullptr) return ops->relocate(*this, to);
    std::memcpy(to.storage, storage, capacity);
    to.ops = ops;
  }
};

}  // namespace creel::detail
