#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include <creel/sync/deadline.hpp>
#include <creel/sync/platform.hpp>

#include "queues/src/backend.hpp"
#include "queues/src/sync/index_stack.hpp"
#include "queues/src/sync/stable_array.hpp"

namespace creel::queues {

template <Item T>
struct alignas(64) Slot {
  T item;
  /// The item's ticket plus one, stored when the item is complete. No ticket comes twice, so a slot needs no
  /// reset, and a reader that is out of date sees no match.
  sync::Atomic<std::uint64_t> mark;
};

template <Item T>
struct Segment {
  /// The chain's link to the following segment.
  sync::Atomic<std::uint64_t> next;
  Slot<T>* slots = nullptr;
  /// How many of the uses that keep the segment in the chain have ended.
  sync::Atomic<std::uint32_t> ended;
  sync::Atomic<std::uint32_t> below;
};

/// A chain's memory. A segment stays mapped for as long as the store lives, so reading one that has been
/// reused is harmless, and nobody needs a hazard pointer. The pages of unused segments go back to the system.
template <Item T>
class Segments {
 public:
  [[nodiscard]] Segment<T>& operator[](std::uint32_t index) const noexcept {
    return slabs_[index / sync::slab_segments].segments[index % sync::slab_segments];
  }

  /// Throws std::bad_alloc.
  [[nodiscard]] std::uint32_t take() {
    if (const std::optional<std::uint32_t> index = take_warm()) return *index;
    if (const std::optional<std::uint32_t> index = cold_.pop(*this)) {
      sync::Pages<Slot<T>>::populate((*this)[*index].slots, sync::segment_slots);
      return *index;
    }
    return add_slab();
  }

  void give_back(std::uint32_t index) noexcept {
    warm_count_.fetch_add(1, sync::relaxed);
    warm_.push(*this, index);
  }

  /// Releases the segments that nobody has needed for a whole period, and says when to call again.
  sync::Deadline trim() noexcept {
    if (warm_count_.load(sync::relaxed) <= kept) return sync::Deadline::never();
    const sync::Time time = sync::now();
    sync::Time::rep due = trim_due_.load(sync::relaxed);
    if (time.count() < due) return sync::Deadline(sync::Time(due));
    if (trim_due_.compare_exchange(due, (time + period).count(), sync::relaxed)) {
      release(least_warm_.load(sync::relaxed));
      least_warm_.store(warm_count_.load(sync::relaxed), sync::relaxed);
    }
    return sync::Deadline(time + period);
  }

  void shrink() noexcept { release(warm_count_.load(sync::relaxed)); }

 private:
  /// Unused segments that keep their memory, so that a steady load takes no page faults.
  static constexpr std::uint32_t kept = 2;
  /// A longer period lets bursts further apart reuse memory; a shorter one gives it back sooner.
  static constexpr sync::Time period = std::chrono::milliseconds(50);

  /// Huge pages make a burst several times cheaper to fault in, but are committed whole. They begin where one
  /// adds at most a fifth.
  static constexpr std::uint32_t small_slabs = 5;

  struct Slab {
    std::unique_ptr<sync::Pages<Slot<T>>> pages;
    std::array<Segment<T>, sync::slab_segments> segments;
  };

  std::optional<std::uint32_t> take_warm() noexcept {
    const std::optional<std::uint32_t> index = warm_.pop(*this);
    if (index) {
      const std::uint32_t left = warm_count_.fetch_sub(1, sync::relaxed) - 1;
      if (left < least_warm_.load(sync::relaxed)) least_warm_.store(left, sync::relaxed);
    }
    return index;
  }

  std::uint32_t add_slab() {
    auto pages = std::make_unique<sync::Pages<Slot<T>>>(sync::slab_segments * sync::segment_slots,
                                                        slabs_.size() >= small_slabs);
    const std::uint32_t number = slabs_.append();
    Slab& slab = slabs_[number];
    for (std::uint32_t i = sync::slab_segments; i-- > 0;) {
      slab.segments[i].slots = pages->data() + std::size_t{i} * sync::segment_slots;
      if (i > 0) cold_.push(*this, number * sync::slab_segments + i);
    }
    slab.pages = std::move(pages);
    return number * sync::slab_segments;
  }

  // Of `unused` warm segments, releases all but `kept`: in batches, one system call for each run of
  // neighbours.
  void release(std::uint32_t unused) noexcept {
    std::array<std::uint32_t, 256> batch{};
    while (unused > kept) {
      std::size_t count = 0;
      for (; count < batch.size() && unused > kept; --unused) {
        if (const std::optional<std::uint32_t> index = take_warm()) batch[count++] = *index;
      }
      std::sort(batch.begin(), batch.begin() + count, std::greater<>());
      for (std::size_t first = 0, last = 0; first < count; first = ++last) {
        while (last + 1 < count && batch[last] % sync::slab_segments != 0 &&
               batch[last + 1] + 1 == batch[last])
          ++last;
        sync::Pages<Slot<T>>::release((*this)[batch[last]].slots, (last - first + 1) * sync::segment_slots);
      }
      for (std::size_t i = 0; i < count; ++i) cold_.push(*this, batch[i]);
    }
  }

  sync::StableArray<Slab, 1> slabs_;
  alignas(sync::padding) sync::IndexStack warm_;  // Unused, with memory.
  sync::IndexStack cold_;                         // Unused, without.
  // These only steer trimming, so races among their writers are harmless.
  sync::Atomic<std::uint32_t> warm_count_;
  sync::Atomic<std::uint32_t> least_warm_;  // In this period.
  sync::Atomic<sync::Time::rep> trim_due_;
};

}  // namespace creel::queues
