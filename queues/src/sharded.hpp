#pragma once

#include <concurrentqueue.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include <creel/sync/deadline.hpp>
#include <creel/sync/platform.hpp>

#include "queues/src/backend.hpp"
#include "queues/src/chain.hpp"
#include "queues/src/sync/stable_array.hpp"
#include "queues/src/sync/thread_slot.hpp"
#include "queues/src/tickets.hpp"

// Null unless the program is linked with ThreadSanitizer.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" [[gnu::weak]] void AnnotateIgnoreReadsBegin(const char* file, int line);
extern "C" [[gnu::weak]] void AnnotateIgnoreReadsEnd(const char* file, int line);
// NOLINTEND(readability-identifier-naming)

namespace creel::queues {

/// A lane for each producer, on moodycamel's ConcurrentQueue: FIFO per producer, with no shared tail.
///
/// That queue can hide an item from a dequeue and miscount its size, so this keeps counts of its own. A lane
/// and its token belong to the queue, and are lent to whichever thread has the ThreadSlot of that index.
/// It has no capacity, so no submitter waits for a pop, and a pop is counted with a plain store.
template <Item T>
class Sharded {
  struct Taker;

 public:
  using Value = T;

  class Cursor {
   public:
    explicit Cursor(Sharded& queue)
        : token_(queue.items_), side_(queue.side_), taker_(queue.borrow_taker()) {}
    Cursor(const Cursor&) = delete;
    Cursor& operator=(const Cursor&) = delete;
    // Release: the count, to the next borrower.
    ~Cursor() { taker_.lent.store(false, sync::release); }

   private:
    friend class Sharded;
    moodycamel::ConsumerToken token_;
    typename Chain<T>::Cursor side_;
    Taker& taker_;
  };

  explicit Sharded(std::size_t /*levels*/) {}

  template <class Admit, class Fill>
  [[gnu::always_inline]] Push push(Route route, Admit&& admit, Fill&& fill) {
    // Before it asks, which shows in `size`: a stream of refused pushes would keep the consumers from
    // leaving.
    if (closed_.load(sync::relaxed)) [[unlikely]]
      return Push::closed;
    Lane& lane = own_lane();
    if (const Push result = count(lane, admit); result != Push::accepted) return result;
    try {
      if (lane.in_use) return side_.push(route, always, fill);
      lane.in_use = true;
      const bool stored = items_.enqueue(*lane.token, Element(fill));
      lane.in_use = false;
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
    for (std::uint32_t i = 0, count = lanes_.size(); i < count; ++i) {
      const std::uint64_t word = lanes_[i].word.load(sync::seq_cst);
      while ((word & asking) != 0 && lanes_[i].word.load(sync::relaxed) == word) sync::yield();
    }
  }

  void close() noexcept {
    closed_.store(true, sync::seq_cst);
    tickets_.close();
  }

  [[nodiscard]] bool try_pop(Cursor& cursor, T& out) noexcept {
    return (side_.try_pop(cursor.side_, out) || dequeue(cursor.token_, out)) && count_pop(cursor);
  }
  [[nodiscard]] bool pop(Cursor& cursor, T& out) noexcept {
    return (side_.pop(cursor.side_, out) || dequeue(cursor.token_, out)) && count_pop(cursor);
  }
  [[nodiscard]] bool looks_ready(Cursor& cursor) noexcept {
    return items_.size_approx() != 0 || side_.looks_ready(cursor.side_);
  }

  template <class Judge>
  void sift(std::size_t /*level*/, Judge&& judge) noexcept {
    moodycamel::ConsumerToken token(items_);
    Sift verdict = Sift::keep;
    const auto show = [&](T& item) {
      verdict = judge(item);
      if (verdict != Sift::keep) gone_.fetch_add(1, sync::release);
      return verdict;
    };
    side_.sift(0, show);
    alignas(std::max_align_t) T item;
    for (std::size_t left = size();
         left > 0 && verdict != Sift::taken_last && side_.size() < most_kept && dequeue(token, item);
         --left) {
      if (show(item) == Sift::keep) keep(item);
    }
  }

  [[nodiscard]] std::uint64_t pushed() const noexcept { return counted(0); }

  [[nodiscard]] std::size_t size() const noexcept {
    // Acquire: the pushes of what these count. A count that is out of date only makes the size larger.
    std::uint64_t popped = gone_.load(sync::acquire);
    for (std::uint32_t i = 0, count = takers_.size(); i < count; ++i)
      popped += takers_[i].count.load(sync::acquire);
    return counted(asking) - popped;
  }
  [[nodiscard]] std::size_t waiting() const noexcept { return size(); }

  Probe probe() const noexcept {
    if (size() == 0) return Probe::empty;
    return items_.size_approx() != 0 || side_.probe() == Probe::ready ? Probe::ready : Probe::pending;
  }

  /// A lane keeps its blocks until the queue dies.
  sync::Deadline rest(Cursor& cursor) noexcept { return side_.rest(cursor.side_); }
  void shrink() noexcept { side_.shrink(); }
  void warm() { static_cast<void>(own_lane()); }

 private:
  static constexpr std::size_t most_kept = 256;
  static constexpr std::size_t prefetch_distance = 8;
  static constexpr std::uint64_t any_count = UINT64_MAX / 4;
  static constexpr auto always = [](std::uint64_t /*pushed*/) { return true; };

  // A lane's word: twice its pushes, plus one while its thread is asking whether it may push.
  static constexpr std::uint64_t asking = 1;
  static constexpr std::uint64_t one = 2;

  struct alignas(sync::padding) Lane {
    sync::Atomic<std::uint64_t> word;
    std::unique_ptr<moodycamel::ProducerToken> token;
    bool in_use = false;  // `fill` may push too.
  };

  /// A count of pops, written by the cursor that it is lent to.
  struct alignas(sync::padding) Taker {
    sync::Atomic<std::uint64_t> count;
    sync::Atomic<bool> lent;
  };

  /// moodycamel moves an element once, into its block, when that exists. This one is filled by that move.
  union Element {
    template <class Fill>
      requires(!std::is_same_v<Fill, Element>)
    explicit Element(Fill& fill) noexcept
        : order{&fill, [](const void* f, T& to) { (*static_cast<const Fill*>(f))(to); }} {}
    Element(Element&& from) noexcept : item() {
      from.order.call(from.order.fill, item);
      sync::note_release(this);
      sync::prefetch_for_write(this + prefetch_distance);
    }

    struct {
      const void* fill;
      void (*call)(const void*, T&);
    } order;
    alignas(std::max_align_t) T item;
  };

  struct Receiver {
    T& out;
    Receiver& operator=(Element&& element) noexcept {
      sync::note_acquire(&element);
      element.item.move_to(out);
      __builtin_prefetch(&element + prefetch_distance);
      return *this;
    }
  };

  struct Traits : moodycamel::ConcurrentQueueDefaultTraits {
    // NOLINTBEGIN(readability-identifier-naming)
    static constexpr std::size_t BLOCK_SIZE = 128;
    static constexpr std::size_t INITIAL_IMPLICIT_PRODUCER_HASH_SIZE = 0;
    // NOLINTEND(readability-identifier-naming)
  };

  Lane& own_lane() {
    Lane& lane = lanes_.reach(sync::ThreadSlot::own().index);
    if (!lane.token || !lane.token->valid()) [[unlikely]] {
      lane.token = std::make_unique<moodycamel::ProducerToken>(items_);
      if (!lane.token->valid()) throw std::bad_alloc();
    }
    return lane;
  }

  // Counts the push in its lane if it is admitted at any count, and otherwise by a shared ticket.
  template <class Admit>
  [[gnu::always_inline]] Push count(Lane& lane, Admit& admit) {
    const std::uint64_t word = lane.word.load(sync::relaxed);
    lane.word.store(word + asking, sync::seq_cst);
    const bool admitted = !closed_.load(sync::seq_cst) && admit(any_count);
    lane.word.store(admitted ? word + one : word, sync::relaxed);
    if (admitted) return Push::accepted;
    return tickets_.claim([&](std::uint64_t /*ticket*/) { return admit(pushed()); });
  }

  [[nodiscard]] std::uint64_t counted(std::uint64_t with) const noexcept {
    const std::uint64_t voided = voided_.load(sync::seq_cst);
    std::uint64_t total = tickets_.next();
    for (std::uint32_t i = 0, count = lanes_.size(); i < count; ++i)
      total += (lanes_[i].word.load(sync::seq_cst) + with) / one;
    return total - voided;
  }

  Taker& borrow_taker() {
    for (std::uint32_t i = 0;; ++i) {
      if (Taker& taker = takers_.reach(i);
          !taker.lent.load(sync::relaxed) && !taker.lent.exchange(true, sync::acquire))
        return taker;
    }
  }

  static bool count_pop(Cursor& cursor) noexcept {
    cursor.taker_.count.store(cursor.taker_.count.load(sync::relaxed) + 1, sync::release);
    return true;
  }

  bool dequeue(moodycamel::ConsumerToken& token, T& out) noexcept {
    // moodycamel orders its blocks with fences, which ThreadSanitizer cannot see. The items are annotated.
    if (AnnotateIgnoreReadsBegin != nullptr) [[unlikely]]
      AnnotateIgnoreReadsBegin(__FILE__, __LINE__);
    Receiver receiver{out};
    const bool found = items_.try_dequeue(token, receiver);
    if (AnnotateIgnoreReadsEnd != nullptr) [[unlikely]]
      AnnotateIgnoreReadsEnd(__FILE__, __LINE__);
    return found;
  }

  // The side chain has a slab of its own from the start, far more than `most_kept` needs.
  void keep(T& item) noexcept {
    static_cast<void>(side_.push(Route{}, always, [&item](T& slot) { item.move_to(slot); }));
  }

  moodycamel::ConcurrentQueue<Element, Traits> items_{0};
  sync::StableArray<Lane> lanes_;  // After the queue, so that the tokens die first.
  sync::Atomic<bool> closed_;
  sync::Atomic<std::uint64_t> voided_;  // Counted pushes that had no memory.
  sync::Atomic<std::uint64_t> gone_;    // Items that `sift` took.
  sync::StableArray<Taker> takers_;
  /// Served first: what `sift` took out and kept, and pushes from within a push.
  Chain<T> side_;
  alignas(sync::padding) Tickets tickets_;
};

}  // namespace creel::queues
