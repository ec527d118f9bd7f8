#pragma once

// Stands in for moodycamel's queue, whose fences the checker cannot run, with no more than that promises:
// each producer's items come out in order, a dequeue may miss an item, and the size proves nothing.

#include <array>
#include <cstddef>
#include <new>
#include <utility>

#include <creel/sync/platform.hpp>

namespace moodycamel {

inline constexpr std::size_t lane_capacity = 12;

struct ConcurrentQueueDefaultTraits {};

struct ProducerToken {
  template <class Queue>
  explicit ProducerToken(Queue& queue) noexcept : lane(queue.add_lane()) {}
  [[nodiscard]] bool valid() const noexcept { return true; }

  std::size_t lane;
};

struct ConsumerToken {
  template <class Queue>
  explicit ConsumerToken(Queue& /*queue*/) noexcept {}
};

template <class T, class Traits>
class ConcurrentQueue {
 public:
  explicit ConcurrentQueue(std::size_t /*capacity*/) noexcept {}

  std::size_t add_lane() noexcept { return used_.fetch_add(1, relaxed); }

  /// False, as for want of memory, once a lane has had all its items.
  bool enqueue(const ProducerToken& token, T&& item) noexcept {
    Lane& lane = lanes_.at(token.lane);
    const std::size_t tail = lane.tail.load(relaxed);
    if (tail == lane.slots.size()) return false;
    ::new (lane.slots[tail].bytes) T(std::move(item));
    lane.tail.store(tail + 1, creel::sync::release);
    return true;
  }

  template <class Out>
  bool try_dequeue(ConsumerToken& /*token*/, Out& out) noexcept {
    for (std::size_t i = used_.load(relaxed); i-- > 0;) {
      Lane& lane = lanes_[i];
      std::size_t head = lane.head.load(relaxed);
      if (head >= lane.tail.load(creel::sync::acquire) || !lane.head.compare_exchange(head, head + 1, relaxed)) continue;
      out = std::move(*std::launder(reinterpret_cast<T*>(lane.slots[head].bytes)));
      return true;
    }
    return false;
  }

  [[nodiscard]] std::size_t size_approx() const noexcept {
    std::size_t size = 0;
    for (std::size_t i = used_.load(relaxed); i-- > 0;)
      size += lanes_[i].tail.load(relaxed) > lanes_[i].head.load(relaxed) ? 1U : 0U;
    return size;
  }

 private:
  static constexpr auto relaxed = creel::sync::relaxed;

  struct Slot {
    alignas(T) std::byte bytes[sizeof(T)];
  };
  struct Lane {
    creel::sync::Atomic<std::size_t> head;
    creel::sync::Atomic<std::size_t> tail;
    std::array<Slot, lane_capacity> slots;
  };

  creel::sync::Atomic<std::size_t> used_;
  std::array<Lane, 6> lanes_;
};

}  // namespace moodycamel
