#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <creel/sync/deadline.hpp>
#include <creel/sync/platform.hpp>

#include "queues/src/aside.hpp"
#include "queues/src/backend.hpp"
#include "queues/src/segments.hpp"
#include "queues/src/sync/index_stack.hpp"
#include "queues/src/sync/spin.hpp"
#include "queues/src/tickets.hpp"

namespace creel::queues {

/// A lock-free FIFO for any number of producers and consumers, with each item stored in its slot.
///
/// Ticket t lives in slot `t % segment_slots` of segment number `t / segment_slots`. Used segments come round
/// again, so under a bound the chain is a ring, and without one it grows. A push and a pop cost one
/// compare-and-swap each, and a consumer writes nothing that producers read. docs/architecture.md gives the
/// argument under "The chain".
template <Item T>
class Chain {
 public:
  using Value = T;

  /// A consumer's view of the segment at the head. It reports the slots that it took when it moves on.
  class Cursor {
   public:
    explicit Cursor(Chain& chain) noexcept : chain_(chain) {}
    Cursor(const Cursor&) = delete;
    Cursor& operator=(const Cursor&) = delete;
    ~Cursor() { report(); }

   private:
    friend class Chain;
    void report() noexcept {
      if (taken_ > 0) chain_.end_uses(segment_, std::exchange(taken_, 0));
    }

    Chain& chain_;
    std::uint64_t number_ = UINT64_MAX;
    Slot<T>* slots_ = nullptr;
    std::uint32_t segment_ = 0;
    std::uint32_t taken_ = 0;
  };

  explicit Chain(std::size_t /*levels*/ = 1) {
    const Link first{segments_.take(), tag_of(0)};
    prepare(first);
    first_slab_ = segments_[0].slots;
    tail_link_.store(first.word(), sync::relaxed);
    head_link_.store(first.word(), sync::relaxed);
  }

  template <class Admit, class Fill>
  [[gnu::always_inline]] Push push(Route /*route*/, Admit&& admit, Fill&& fill) {
    Slot<T>* slot = nullptr;
    std::uint64_t mark = 0;
    const Push result = tail_.claim([&](std::uint64_t ticket) __attribute__((always_inline)) {
      if (!admit(ticket)) return false;
      // Found before the claim, so that a claim never lacks memory. If the ticket is out of date the slot is
      // wrong, and the claim fails.
      Link link = Link::from(tail_link_.load(sync::acquire));
      if (link.tag != tag_of(ticket)) [[unlikely]]
        link = extend(link, ticket);
      slot = slots_of(link.index) + ticket % slots;
      mark = ticket + 1;
      return true;
    });
    if (result == Push::accepted) [[likely]] {
      fill(slot->item);
      slot->mark.store(mark, sync::release);
      prefetch_ahead(slot, mark - 1, sync::prefetch_for_write);
    }
    return result;
  }

  [[nodiscard]] std::size_t recheck() noexcept { return tail_.recheck(); }
  void close() noexcept { tail_.close(); }

  [[nodiscard, gnu::always_inline]] bool try_pop(Cursor& cursor, T& out) noexcept {
    for (;;) {
      std::uint64_t ticket = head_.load(sync::relaxed);
      Slot<T>* slot = find(cursor, ticket);
      const bool filled = slot != nullptr && slot->mark.load(sync::acquire) == ticket + 1;
      // After the mark: a push that came before this one is then seen too.
      if (aside_.size() != 0 && pop_aside(out)) [[unlikely]]
        return true;
      if (!filled) return false;
      if (head_.compare_exchange(ticket, ticket + 1, sync::seq_cst)) [[likely]] {
        slot->item.move_to(out);
        ++cursor.taken_;
        prefetch_ahead(slot, ticket, [](const void* line) { __builtin_prefetch(line); });
        return true;
      }
      sync::back_off();
    }
  }

  [[nodiscard]] bool pop(Cursor& cursor, T& out) noexcept {
    while (!try_pop(cursor, out)) {
      if (!put_head_aside(cursor)) return false;
    }
    return true;
  }

  /// As `looks_ready`, but goes past unfinished pushes as `pop` does.
  [[nodiscard]] bool reach_ready(Cursor& cursor) noexcept {
    while (!looks_ready(cursor)) {
      if (!put_head_aside(cursor)) return false;
    }
    return true;
  }

  [[nodiscard]] bool looks_ready(Cursor& cursor) noexcept {
    const std::uint64_t ticket = head_.load(sync::relaxed);
    const Slot<T>* slot = find(cursor, ticket);
    // Acquire: the pushes to other lanes that came before this one.
    return (slot != nullptr && slot->mark.load(sync::acquire) == ticket + 1) ||
           (aside_.size() != 0 && aside_.looks_ready());
  }

  /// Stops once it has kept `most_kept` items, since each slows down the pops until it is taken.
  template <class Judge>
  void sift(std::size_t /*level*/, Judge&& judge) noexcept {
    Cursor cursor(*this);
    std::uint64_t after = 0;
    // Returns whether to go on.
    const auto show = [&](Held held) {
      Slot<T>& slot = held.entry->slot();
      const Sift verdict = slot.mark.load(sync::acquire) == held.mark ? judge(slot.item) : Sift::keep;
      verdict == Sift::keep ? aside_.offer(held) : remove(held);
      return verdict != Sift::taken_last;
    };
    while (const std::optional<Held> held = aside_.hold_oldest(after)) {
      after = held->mark;
      if (!show(*held)) return;
    }
    for (std::size_t left = size(); left > 0 && aside_.size() < most_kept; --left) {
      const std::optional<Held> held = pass_head(cursor);
      if (!held || !show(*held)) return;
    }
  }

  [[nodiscard]] std::uint64_t pushed() const noexcept { return tail_.next(); }

  [[nodiscard]] std::size_t size() const noexcept {
    // In this order an item that moves aside is counted twice rather than not at all.
    const std::uint64_t head = head_.load(sync::seq_cst);
    const std::size_t aside = aside_.size();
    return tail_.next() - head + aside;
  }
  [[nodiscard]] std::size_t waiting() const noexcept { return size(); }

  Probe probe() const noexcept {
    if (const std::uint64_t head = head_.load(sync::acquire); head != tail_.next()) return Probe::ready;
    if (aside_.size() == 0) return Probe::empty;
    return aside_.looks_ready() ? Probe::ready : Probe::pending;
  }

  sync::Deadline rest(Cursor& cursor) noexcept {
    cursor.report();
    return segments_.trim();
  }
  void shrink() noexcept { segments_.shrink(); }

  void warm() {
    const std::uint32_t spare = segments_.take();
    for (const std::uint32_t index : {Link::from(tail_link_.load(sync::relaxed)).index, spare}) {
      for (std::uint32_t i = 0; i < slots; ++i) segments_[index].slots[i].mark.store(0, sync::relaxed);
    }
    segments_.give_back(spare);
  }

 private:
  // A segment's index in the store, tagged with its number. The link after the last segment has the next
  // number and no index, so that nobody can append to a segment that has been reused.
  using Link = sync::Tagged;
  using Held = typename Aside<T>::Held;

  static constexpr std::uint32_t slots = sync::segment_slots;
  // Each slot, the tail link and the head link.
  static constexpr std::uint32_t uses = slots + 2;
  // Far enough to hide a transfer from another core, near enough to leave the other side its lines.
  static constexpr std::size_t prefetch_distance = 32;
  static constexpr std::size_t most_kept = 256;

  // Starts just below the wrap-around, so that any test that fills two segments crosses it.
  static std::uint32_t tag_of(std::uint64_t ticket) noexcept {
    return static_cast<std::uint32_t>(ticket / slots) + (UINT32_MAX - 1);
  }

  // Stays within the segment, since its neighbour in memory may be anywhere in the chain. The first slot
  // makes up for that.
  template <class Prefetch>
  [[gnu::always_inline]] static void prefetch_ahead(const Slot<T>* slot, std::uint64_t ticket,
                                                    Prefetch prefetch) noexcept {
    if (ticket % slots + prefetch_distance >= slots) return;
    if (ticket % slots == 0) [[unlikely]] {
      for (std::size_t i = 1; i < prefetch_distance; ++i) prefetch(slot + i);
    }
    prefetch(slot + prefetch_distance);
  }

  // The short way saves a producer whose caches are cold two misses in a row.
  [[gnu::always_inline]] Slot<T>* slots_of(std::uint32_t segment) const noexcept {
    if (segment < sync::slab_segments) [[likely]]
      return first_slab_ + std::size_t{segment} * slots;
    return segments_[segment].slots;
  }

  void prepare(Link link) noexcept {
    segments_[link.index].ended.store(0, sync::relaxed);
    segments_[link.index].next.store(Link{Link::none, link.tag + 1}.word(), sync::relaxed);
  }

  void end_uses(std::uint32_t segment, std::uint32_t count) noexcept {
    // Acquire and release: every read of the segment's items comes before its reuse.
    if (segments_[segment].ended.fetch_add(count, sync::acq_rel) + count == uses)
      segments_.give_back(segment);
  }

  void advance(sync::Atomic<std::uint64_t>& end, Link from, Link to) noexcept {
    std::uint64_t word = from.word();
    if (end.compare_exchange(word, to.word(), sync::release)) end_uses(from.index, 1);
  }

  // Moves the tail link on to the ticket's segment, appending one if need be. Any producer can do each step.
  [[gnu::noinline]] Link extend(Link last, std::uint64_t ticket) {
    if (last.tag + 1 != tag_of(ticket)) return last;
    sync::Atomic<std::uint64_t>& next = segments_[last.index].next;
    const std::uint64_t absent = Link{Link::none, last.tag + 1}.word();
    std::uint64_t word = next.load(sync::acquire);
    if (word == absent) {
      const Link fresh{segments_.take(), last.tag + 1};
      // Had `fresh` already served under this number, `prepare` would revive a link that others still expect.
      word = next.load(sync::acquire);
      if (word == absent) prepare(fresh);
      if (word == absent && next.compare_exchange(word, fresh.word(), sync::acq_rel)) {
        word = fresh.word();
      } else {
        segments_.give_back(fresh.index);
      }
    }
    if (Link::from(word).tag == last.tag + 1) advance(tail_link_, last, Link::from(word));
    return Link::from(tail_link_.load(sync::acquire));
  }

  // Null if the ticket's segment does not exist yet, or no longer.
  [[gnu::always_inline]] Slot<T>* find(Cursor& cursor, std::uint64_t ticket) noexcept {
    if (cursor.number_ != ticket / slots && !seek(cursor, ticket)) [[unlikely]]
      return nullptr;
    return cursor.slots_ + ticket % slots;
  }

  [[gnu::noinline]] bool seek(Cursor& cursor, std::uint64_t ticket) noexcept {
    Link link = Link::from(head_link_.load(sync::acquire));
    if (link.tag + 1 == tag_of(ticket)) {
      const Link next = Link::from(segments_[link.index].next.load(sync::acquire));
      if (next.tag == tag_of(ticket) && next.index != Link::none) advance(head_link_, link, next);
      link = Link::from(head_link_.load(sync::acquire));
    }
    if (link.tag != tag_of(ticket)) return false;
    cursor.report();
    cursor.number_ = ticket / slots;
    cursor.segment_ = link.index;
    cursor.slots_ = segments_[link.index].slots;
    segments_.trim();  // Consumers that never rest give memory back too.
    return true;
  }

  // Moves the head past a slot that has been claimed, filled or not, and holds that slot aside.
  std::optional<Held> pass_head(Cursor& cursor) noexcept {
    for (;;) {
      std::uint64_t ticket = head_.load(sync::acquire);
      if (ticket == tail_.next()) return std::nullopt;
      Slot<T>* slot = find(cursor, ticket);
      if (slot == nullptr) continue;
      const std::optional<Held> held = aside_.reserve(*slot, cursor.segment_, ticket + 1);
      // Release: the entry's count, to `size` and `probe`.
      if (!held || head_.compare_exchange(ticket, ticket + 1, sync::release)) return held;
      aside_.remove(*held);
    }
  }

  bool put_head_aside(Cursor& cursor) noexcept {
    const std::optional<Held> passed = pass_head(cursor);
    if (passed) aside_.offer(*passed);
    return passed.has_value();
  }

  [[gnu::noinline]] bool pop_aside(T& out) noexcept {
    const std::optional<Held> held = aside_.hold_oldest();
    if (!held) return false;
    held->entry->slot().item.move_to(out);
    remove(*held);
    return true;
  }

  void remove(Held held) noexcept {
    end_uses(held.entry->segment(), 1);
    aside_.remove(held);
  }

  Segments<T> segments_;
  // Written by producers.
  alignas(sync::padding) Tickets tail_;
  sync::Atomic<std::uint64_t> tail_link_;
  Slot<T>* first_slab_ = nullptr;
  // Written by consumers.
  alignas(sync::padding) sync::Atomic<std::uint64_t> head_;
  sync::Atomic<std::uint64_t> head_link_;
  Aside<T> aside_;
};

}  // namespace creel::queues
