#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <creel/sync/platform.hpp>

#include "queues/src/segments.hpp"
#include "queues/src/sync/stable_array.hpp"

namespace creel::queues {

/// The slots that a chain's head has passed but whose items have not been taken: a producer had yet to fill
/// them, or `sift` kept them. They are older than all that is behind the head, so consumers look here first.
template <Item T>
class Aside {
 public:
  class Entry {
   public:
    [[nodiscard]] Slot<T>& slot() const noexcept { return *slot_.load(sync::relaxed); }
    [[nodiscard]] std::uint32_t segment() const noexcept { return segment_; }

   private:
    friend class Aside;
    // `unused`, `held` by one thread, or on offer: then it is the mark that the slot has once it is filled.
    sync::Atomic<std::uint64_t> state_;
    // Written by the holder. Others read `slot_` too, to look at the slot before they compete for it.
    sync::Atomic<Slot<T>*> slot_;
    std::uint32_t segment_ = 0;
  };

  /// An entry that the caller holds, and the mark to offer it under.
  struct Held {
    Entry* entry;
    std::uint64_t mark;
  };

  /// Allocates the first entries now, or a running pool would the first time that a producer is slow.
  Aside() { entries_.reach(0); }

  /// Held entries count too, so an item is never out of sight.
  [[nodiscard]] std::size_t size() const noexcept { return size_.load(sync::seq_cst); }

  /// Holds a new entry for the slot with this mark, which the caller then tries to claim. Empty if there is
  /// no memory.
  [[nodiscard]] std::optional<Held> reserve(Slot<T>& slot, std::uint32_t segment, std::uint64_t mark) noexcept
      try {
    for (std::uint32_t i = 0;; ++i) {
      Entry& entry = entries_.reach(i);
      std::uint64_t state = unused;
      if (entry.state_.load(sync::relaxed) == unused &&
          entry.state_.compare_exchange(state, held, sync::acquire)) {
        entry.slot_.store(&slot, sync::relaxed);
        entry.segment_ = segment;
        size_.fetch_add(1, sync::relaxed);  // The caller publishes it when it moves the head.
        return Held{&entry, mark};
      }
    }
  } catch (const std::bad_alloc&) {
    return std::nullopt;
  }

  // Release, here and in `remove`: hands the entry and its slot to the next holder.
  void offer(Held item) noexcept { item.entry->state_.store(item.mark, sync::release); }

  void remove(Held item) noexcept {
    item.entry->state_.store(unused, sync::release);
    size_.fetch_sub(1, sync::seq_cst);
  }

  /// Holds the oldest filled entry whose mark is above `after`.
  [[nodiscard]] std::optional<Held> hold_oldest(std::uint64_t after = 0) noexcept {
    while (const std::optional<Held> found = oldest(after)) {
      // The scan may have looked at an older slot just before it was filled. Now that it has seen this one
      // filled, it sees all that were filled before it.
      const Held best = oldest(after).value_or(*found);
      std::uint64_t state = best.mark;
      // Acquire: since the scan, a sift may have held the item and offered it again.
      if (best.entry->state_.compare_exchange(state, held, sync::acquire)) return best;
    }
    return std::nullopt;
  }

  [[nodiscard]] bool looks_ready() const noexcept { return oldest(0).has_value(); }

 private:
  static constexpr std::uint64_t unused = 0;
  static constexpr std::uint64_t held = UINT64_MAX;

  std::optional<Held> oldest(std::uint64_t after) const noexcept {
    std::optional<Held> best;
    for (std::uint32_t i = 0, count = entries_.size(); i < count; ++i) {
      Entry& entry = entries_[i];
      const std::uint64_t mark = entry.state_.load(sync::acquire);
      if (mark == unused || mark == held || mark <= after || (best && best->mark < mark)) continue;
      // Acquire: the item, from its producer.
      if (entry.slot().mark.load(sync::acquire) == mark) best = Held{&entry, mark};
    }
    return best;
  }

  sync::Atomic<std::size_t> size_;
  sync::StableArray<Entry, 16> entries_;
};

}  // namespace creel::queues
