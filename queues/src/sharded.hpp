#pragma once

#include <cstddef>
#include <cstdint>
#include <new>

#include <creel/sync/deadline.hpp>
#include <creel/sync/platform.hpp>

#include "queues/src/backend.hpp"
#include "queues/src/chain.hpp"
#include "queues/src/lane.hpp"
#include "queues/src/sync/spin.hpp"
#include "queues/src/sync/stable_array.hpp"
#include "queues/src/sync/thread_slot.hpp"
#include "queues/src/tickets.hpp"

namespace creel::queues {

/// A lane for each producer: FIFO per producer, with no shared tail. A lane belongs to the queue, and is lent
/// to whichever thread has the ThreadSlot of its first producer.
template <Item T>
class Sharded {
  struct Shard;

  /// Which lane a consumer is at.
  struct Place {
    Shard* shard = nullptr;
    typename Lane<T>::View view{};
    std::uint32_t next = 0;
    std::uint32_t quota = 0;
  };

 public:
  using Value = T;

  class Cursor {
   public:
    explicit Cursor(Sharded& queue) noexcept : side_(queue.side_) {}

   private:
    friend class Sharded;
    typename Chain<T>::Cursor side_;
    Place place_;
  };

  explicit Sharded(std::size_t /*levels*/) {}

  template <class Admit, class Fill>
  [[gnu::always_inline]] Push push(Route route, Admit&& admit, Fill&& fill) {
    // Before it asks, which shows in `size`: a stream of refused pushes would keep the consumers from
    // leaving.
    if (closed_.load(sync::relaxed)) [[unlikely]]
      return Push::closed;
    Shard& shard = own_shard();
    if (const Push result = count(shard, admit); result != Push::accepted) return result;
    try {
      if (shard.in_use) return side_.push(route, always, fill);
      shard.in_use = true;
      const bool stored = shard.lane.push(fill);
      shard.in_use = false;
      if (!stored) throw std::bad_alloc();
      return Push::accepted;
    } catch (...) {
      voided_.fetch_add(1, sync::seq_cst);
      throw;
    }
  }

  /// A push into a lane shows in `size` before it asks.
  [[nodiscard]] std::size_t recheck() noexcept { return tickets_.recheck(); }

  /// Returns once each push that was asking shows in `pushed`, or has turned to the tickets.
  void await_asking() const noexcept {
    for (std::uint32_t i = 0, count = shards_.size(); i < count; ++i) {
      const std::uint64_t word = shards_[i].word.load(sync::seq_cst);
      while ((word & asking) != 0 && shards_[i].word.load(sync::relaxed) == word) sync::yield();
    }
  }

  void close() noexcept {
    closed_.store(true, sync::seq_cst);
    tickets_.close();
  }

  [[nodiscard, gnu::always_inline]] bool try_pop(Cursor& cursor, T& out) noexcept {
    return side_.try_pop(cursor.side_, out) ? count_gone() : take(cursor.place_, out);
  }
  [[nodiscard]] bool pop(Cursor& cursor, T& out) noexcept {
    return side_.pop(cursor.side_, out) ? count_gone() : take(cursor.place_, out);
  }
  [[nodiscard]] bool looks_ready(Cursor& cursor) noexcept {
    return a_lane_looks_ready() || side_.looks_ready(cursor.side_);
  }

  template <class Judge>
  void sift(std::size_t /*level*/, Judge&& judge) noexcept {
    Sift verdict = Sift::keep;
    const auto show = [&](T& item) {
      verdict = judge(item);
      if (verdict != Sift::keep) count_gone();
      return verdict;
    };
    side_.sift(0, show);
    Place place{.next = sift_next_.load(sync::relaxed)};
    alignas(std::max_align_t) T item;
    for (std::size_t left = size(); left > 0 && verdict != Sift::taken_last && side_.size() < most_kept;
         --left) {
      gone_.fetch_sub(1, sync::relaxed);  // The item stays in the size. The pop publishes this.
      if (!take(place, item)) return static_cast<void>(count_gone());
      sift_next_.store(place.next, sync::relaxed);
      if (show(item) == Sift::keep) keep(item);
    }
  }

  [[nodiscard]] std::uint64_t pushed() const noexcept { return counted(0); }

  [[nodiscard]] std::size_t size() const noexcept {
    // In this order a count that is out of date only makes the size larger.
    std::uint64_t popped = 0;
    for (std::uint32_t i = 0, count = shards_.size(); i < count; ++i) popped += shards_[i].lane.popped();
    popped += gone_.load(sync::acquire);
    return counted(asking) - popped;
  }
  [[nodiscard]] std::size_t waiting() const noexcept { return size(); }

  Probe probe() const noexcept {
    if (size() == 0) return Probe::empty;
    return a_lane_looks_ready() || side_.probe() == Probe::ready ? Probe::ready : Probe::pending;
  }

  /// A lane keeps its blocks until the queue dies.
  sync::Deadline rest(Cursor& cursor) noexcept { return side_.rest(cursor.side_); }
  void shrink() noexcept { side_.shrink(); }
  void warm() { static_cast<void>(own_shard()); }

 private:
  using Pop = typename Lane<T>::Pop;

  static constexpr std::size_t most_kept = 256;
  /// Items that a consumer takes from one lane in a row. More save changes of lane; fewer shorten the other
  /// lanes' wait.
  static constexpr std::uint32_t quota = 256;
  static constexpr std::uint64_t any_count = UINT64_MAX / 4;
  static constexpr auto always = [](std::uint64_t /*pushed*/) { return true; };

  // A shard's word: twice its pushes, plus one while its thread is asking whether it may push.
  static constexpr std::uint64_t asking = 1;
  static constexpr std::uint64_t one = 2;

  struct Shard {
    Lane<T> lane;
    alignas(sync::padding) sync::Atomic<std::uint64_t> word;
    bool in_use = false;  // `fill` may push too.
  };

  [[gnu::always_inline]] Shard& own_shard() {
    Shard*& shard = of_thread_.reach(sync::ThreadSlot::own().index);
    if (shard == nullptr) [[unlikely]]
      shard = &shards_[shards_.append()];
    return *shard;
  }

  // Counts the push in its shard if it is admitted at any count, and otherwise by a shared ticket.
  template <class Admit>
  [[gnu::always_inline]] Push count(Shard& shard, Admit& admit) {
    const std::uint64_t word = shard.word.load(sync::relaxed);
    shard.word.store(word + asking, sync::seq_cst);
    const bool admitted = !closed_.load(sync::seq_cst) && admit(any_count);
    shard.word.store(admitted ? word + one : word, sync::relaxed);
    if (admitted) return Push::accepted;
    return tickets_.claim([&](std::uint64_t /*ticket*/) { return admit(pushed()); });
  }

  [[nodiscard]] std::uint64_t counted(std::uint64_t with) const noexcept {
    const std::uint64_t voided = voided_.load(sync::seq_cst);
    std::uint64_t total = tickets_.next();
    for (std::uint32_t i = 0, count = shards_.size(); i < count; ++i)
      total += (shards_[i].word.load(sync::seq_cst) + with) / one;
    return total - voided;
  }

  bool count_gone() noexcept {
    gone_.fetch_add(1, sync::release);  // The item's push, to `size`.
    return true;
  }

  [[gnu::always_inline]] bool take(Place& place, T& out) noexcept {
    if (place.quota > 0) [[likely]] {
      --place.quota;
      const Pop result = place.shard->lane.pop(place.view, out);
      if (result == Pop::taken) [[likely]]
        return true;
      if (result == Pop::lost) sync::back_off();
    }
    return move_on(place, out);
  }

  // Goes round the lanes until one gives an item, or all were empty.
  [[gnu::noinline]] bool move_on(Place& place, T& out) noexcept {
    const std::uint32_t count = shards_.size();
    place.quota = 0;
    for (std::uint32_t left = count; left > 0; --left) {
      if (place.next >= count) place.next = 0;
      place.shard = &shards_[place.next++];
      place.view = {};
      const Pop result = place.shard->lane.pop(place.view, out);
      if (result == Pop::taken) {
        place.quota = quota - 1;
        return true;
      }
      if (result == Pop::empty) continue;
      sync::back_off();
      left = count + 1;
    }
    return false;
  }

  [[nodiscard]] bool a_lane_looks_ready() const noexcept {
    for (std::uint32_t i = 0, count = shards_.size(); i < count; ++i) {
      if (shards_[i].lane.looks_ready()) return true;
    }
    return false;
  }

  // The side chain has a slab of its own from the start, far more than `most_kept` needs.
  void keep(T& item) noexcept {
    static_cast<void>(side_.push(Route{}, always, [&item](T& slot) { item.move_to(slot); }));
  }

  sync::StableArray<Shard, 1> shards_;
  sync::StableArray<Shard*, 16> of_thread_;  // By ThreadSlot::index, and each for that thread alone.
  sync::Atomic<bool> closed_;
  sync::Atomic<std::uint64_t> voided_;  // Counted pushes that had no memory.
  /// What has left the queue, less what has left the lanes.
  sync::Atomic<std::uint64_t> gone_;
  /// The lane that the next `sift` begins with. Sifts that kept topping up the side from one lane would
  /// starve the others.
  sync::Atomic<std::uint32_t> sift_next_;
  /// Served first: what `sift` took out and kept, and pushes from within a push.
  Chain<T> side_;
  alignas(sync::padding) Tickets tickets_;
};

}  // namespace creel::queues
