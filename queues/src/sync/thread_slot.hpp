#pragma once

#include <cstdint>

#include <creel/sync/platform.hpp>

namespace creel::sync {

/// What a thread that submits shows to the rest of the process. When the thread ends, the next one gets its
/// slot.
struct alignas(padding) ThreadSlot {
  /// Small, and unique among the living threads.
  std::uint32_t index = 0;
  /// See Visit. Written by the slot's thread.
  Atomic<const void*> visiting;
  Atomic<std::uint32_t> below;

  /// The calling thread's slot. The first call may throw std::bad_alloc.
  static ThreadSlot& own() {
    ThreadSlot* slot = per_thread<ThreadSlot*>();
    return slot != nullptr ? *slot : take();
  }

 private:
  static ThreadSlot& take();
};

/// Keeps an object's memory alive for the length of a call, with two plain stores (a hazard pointer).
///
/// A task may destroy its pool as soon as it is published, while its submitter has yet to wake a worker. The
/// store that publishes the task also publishes the visit, so the destructor sees it and waits.
class Visit {
 public:
  explicit Visit(const void* object)
      : visiting_(ThreadSlot::own().visiting), outer_(visiting_.load(relaxed)) {
    visiting_.store(object, release);
  }
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  // Both stores release: whichever `await_none` reads, the visit before it is over.
  ~Visit() { visiting_.store(outer_, release); }

  static void await_none(const void* object) noexcept;

 private:
  Atomic<const void*>& visiting_;
  const void* outer_;
};

}  // namespace creel::sync
