#pragma once

// Stands in for moodycamel's queue of one block and one producer, whose fences the checker cannot run. It promises no more
// than that does: items come out in order, a dequeue may miss an item, and the block is reused once it is empty.

#include <array>
#include <cstddef>
#include <new>
#include <utility>

#include <creel/sync/platform.hpp>

namespace moodycamel {

/// Not in the real header: lets a thread's enqueues fail for want of memory.
struct Shortage {
  bool of_blocks = false;
};

struct ConcurrentQueueDefaultTraits {};

struct ProducerToken {
  template <class Queue>
  explicit ProducerToken(Queue& /*queue*/) noexcept {}
  [[nodiscard]] bool valid() const noexcept { return true; }
};

template <class T, class Traits>
class ConcurrentQueue {
 public:
  explicit ConcurrentQueue(std::size_t /*capacity*/) noexcept {}

  bool try_enqueue(const ProducerToken& /*token*/, T&& item) noexcept {
    const std::size_t tail = tail_.load(relaxed);
    if (tail == 0 && creel::sync::per_thread<Shortage>().of_blocks) return false;
    if (tail % Traits::BLOCK_SIZE == 0 && emptied_.load(creel::sync::acquire) != tail) return false;
    ::new (slots_[tail % Traits::BLOCK_SIZE].bytes) T(std::move(item));
    tail_.store(tail + 1, creel::sync::release);
    return true;
  }

  template <class Out>
  bool try_dequeue_from_producer(const ProducerToken& /*token*/, Out& out) noexcept {
    std::size_t head = head_.load(relaxed);
    if (head >= tail_.load(creel::sync::acquire) || !head_.compare_exchange(head, head + 1, relaxed)) return false;
    out = std::move(*std::launder(reinterpret_cast<T*>(slots_[head % Traits::BLOCK_SIZE].bytes)));
    emptied_.fetch_add(1, creel::sync::release);
    return true;
  }

 private:
  static constexpr auto relaxed = creel::sync::relaxed;

  struct Slot {
    alignas(T) std::byte bytes[sizeof(T)];
  };

  creel::sync::Atomic<std::size_t> head_;
  creel::sync::Atomic<std::size_t> tail_;
  creel::sync::Atomic<std::size_t> emptied_;
  std::array<Slot, Traits::BLOCK_SIZE> slots_;
};

}  // namespace moodycamel
