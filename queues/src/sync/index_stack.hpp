#pragma once

#include <cstdint>
#include <optional>

#include <creel/sync/platform.hpp>

namespace creel::sync {

/// An index and a tag in one word. The tag tells a reused index from its earlier self.
struct Tagged {
  static constexpr std::uint32_t none = UINT32_MAX;

  std::uint32_t index = none;
  std::uint32_t tag = 0;

  static constexpr Tagged from(std::uint64_t word) noexcept {
    return {static_cast<std::uint32_t>(word), static_cast<std::uint32_t>(word >> 32)};
  }
  [[nodiscard]] constexpr std::uint64_t word() const noexcept { return std::uint64_t{tag} << 32 | index; }
};

/// A lock-free stack (Treiber's) of indexes into an array whose items stay in place. Each item has an
/// `Atomic<std::uint32_t> below`, which belongs to the stack.
class IndexStack {
 public:
  [[nodiscard]] bool empty() const noexcept { return Tagged::from(top_.load(seq_cst)).index == Tagged::none; }

  template <class Array>
  void push(Array& items, std::uint32_t index) noexcept {
    std::uint64_t top = top_.load(relaxed);
    do {
      items[index].below.store(Tagged::from(top).index, relaxed);
    } while (!top_.compare_exchange(top, Tagged{index, Tagged::from(top).tag + 1}.word(), seq_cst));
  }

  template <class Array>
  [[nodiscard]] std::optional<std::uint32_t> pop(Array& items) noexcept {
    // Acquire: `below` and the item, from `push`.
    for (std::uint64_t word = top_.load(acquire); Tagged::from(word).index != Tagged::none;) {
      const Tagged top = Tagged::from(word);
      if (top_.compare_exchange(word, Tagged{items[top.index].below.load(relaxed), top.tag}.word(),
                                acquire)) {
        return top.index;
      }
    }
    return std::nullopt;
  }

 private:
  // The tag starts just below the wrap-around, so that every test crosses it.
  Atomic<std::uint64_t> top_{Tagged{Tagged::none, UINT32_MAX - 2}.word()};
};

}  // namespace creel::sync
