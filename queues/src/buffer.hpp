#pragma once

#include <concurrentqueue.h>

#include <algorithm>
#include <cstddef>
#include <new>
#include <type_traits>

#include <creel/sync/platform.hpp>

#include "queues/src/backend.hpp"

// Null unless the program is linked with ThreadSanitizer.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" [[gnu::weak]] void AnnotateIgnoreReadsBegin(const char* file, int line);
extern "C" [[gnu::weak]] void AnnotateIgnoreReadsEnd(const char* file, int line);
// NOLINTEND(readability-identifier-naming)

namespace creel::queues {

/// A moodycamel ConcurrentQueue of one block, and the token of its one producer.
template <Item T>
class Buffer {
 public:
  /// More make a lane's changes of buffer rarer; fewer keep a lane small, and let its producer get clear of
  /// the consumers sooner.
  static constexpr std::size_t capacity = std::max(sync::segment_slots / 2, 2U);

  /// Throws std::bad_alloc.
  Buffer() {
    if (!token_.valid()) throw std::bad_alloc();
  }

  /// One call at a time. Fails, without calling `fill`, only at the start of the block: if the constructor
  /// got no memory for it, or while a `try_take` of any earlier item has yet to finish.
  template <class Fill>
  [[nodiscard, gnu::always_inline]] bool put(Fill& fill) noexcept {
    return items_.try_enqueue(token_, Element(fill));
  }

  /// May miss an item.
  [[nodiscard, gnu::always_inline]] bool try_take(T& out) noexcept {
    // moodycamel orders its blocks with fences, which ThreadSanitizer cannot see. The items are annotated.
    if (sync::under_tsan()) [[unlikely]]
      AnnotateIgnoreReadsBegin(__FILE__, __LINE__);
    Receiver receiver{out};
    const bool found = items_.try_dequeue_from_producer(token_, receiver);
    if (sync::under_tsan()) [[unlikely]]
      AnnotateIgnoreReadsEnd(__FILE__, __LINE__);
    return found;
  }

 private:
  static constexpr std::size_t prefetch_distance = 8;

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
    static constexpr std::size_t BLOCK_SIZE = capacity;
    static constexpr std::size_t EXPLICIT_INITIAL_INDEX_SIZE = 2;
    // A flag for each item, which is set by a plain store, in place of a counter for the block.
    static constexpr std::size_t EXPLICIT_BLOCK_EMPTY_COUNTER_THRESHOLD = BLOCK_SIZE;
    static constexpr std::size_t INITIAL_IMPLICIT_PRODUCER_HASH_SIZE = 0;
    // NOLINTEND(readability-identifier-naming)
  };

  moodycamel::ConcurrentQueue<Element, Traits> items_{capacity};
  moodycamel::ProducerToken token_{items_};
};

}  // namespace creel::queues
