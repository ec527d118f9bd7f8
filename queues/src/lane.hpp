#pragma once

#include <algorithm>
#include <cstdint>
#include <new>
#include <utility>

#include <creel/sync/platform.hpp>

#include "queues/src/backend.hpp"
#include "queues/src/buffer.hpp"

namespace creel::queues {

/// A FIFO for one producer and any number of consumers, on a ring of buffers that only grows.
///
/// A buffer's head and tail share a cache line. So each run of tickets has a buffer of its own, and a
/// producer that is a run ahead shares no line with the consumers. docs/architecture.md gives the argument
/// under "The lanes of sharded".
template <Item T>
class Lane {
  struct alignas(sync::padding) Run {
    /// Its tickets divided by `run_length`. No number comes twice.
    sync::Atomic<std::uint64_t> number;
    sync::Atomic<Run*> next;
    Buffer<T> buffer;
  };

 public:
  /// The tickets that one consumer knows to be stored in one run.
  class View {
    friend class Lane;
    Run* run_ = nullptr;
    std::uint64_t end_ = 0;
  };

  enum class [[nodiscard]] Pop { taken, empty, lost };

  Lane() = default;
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;
  ~Lane() {
    if (last_ == nullptr) return;
    for (Run* run = last_->next.load(sync::relaxed); run != last_;)
      delete std::exchange(run, run->next.load(sync::relaxed));
    delete last_;
  }

  /// False, without calling `fill`, if there is no memory. One call at a time.
  template <class Fill>
  [[nodiscard, gnu::always_inline]] bool push(Fill& fill) noexcept {
    const std::uint64_t ticket = stored_.load(sync::relaxed);
    if (ticket % run_length == 0 && !begin_run(ticket / run_length)) [[unlikely]]
      return false;
    if (!last_->buffer.put(fill)) return false;
    stored_.store(ticket + 1, sync::release);  // The run and the item, to `pop`.
    return true;
  }

  [[gnu::always_inline]] Pop pop(View& view, T& out) noexcept {
    std::uint64_t ticket = head_.load(sync::relaxed);
    if (ticket >= view.end_) [[unlikely]] {
      const std::uint64_t stored = stored_.load(sync::acquire);
      if (ticket >= stored) return Pop::empty;
      Run* const run = find(ticket);
      if (run == nullptr) return Pop::lost;
      view.run_ = run;
      view.end_ = std::min(stored, (ticket / run_length + 1) * run_length);
    }
    if (!head_.compare_exchange(ticket, ticket + 1, sync::seq_cst)) [[unlikely]]
      return Pop::lost;
    // The buffer has an item for each ticket, so a miss is only a read that was out of date.
    while (!view.run_->buffer.try_take(out)) sync::cpu_relax();
    return Pop::taken;
  }

  [[nodiscard]] std::uint64_t popped() const noexcept { return head_.load(sync::seq_cst); }
  [[nodiscard]] bool looks_ready() const noexcept {
    return head_.load(sync::relaxed) < stored_.load(sync::relaxed);
  }

 private:
  static constexpr std::uint64_t run_length = Buffer<T>::block_size;

  // Takes the oldest buffer if the consumers have finished with it, and otherwise adds one before it.
  [[gnu::noinline]] bool begin_run(std::uint64_t number) noexcept try {
    if (last_ != nullptr && last_->number.load(sync::relaxed) == number)
      return true;  // Its first put failed.
    Run* const oldest = last_ != nullptr ? last_->next.load(sync::relaxed) : nullptr;
    if (oldest != nullptr && oldest->buffer.drained()) {
      oldest->number.store(number, sync::relaxed);
      last_ = oldest;
      return true;
    }
    auto* const fresh = new Run;
    fresh->number.store(number, sync::relaxed);
    fresh->next.store(oldest != nullptr ? oldest : fresh, sync::relaxed);
    // Release: the new run, to a consumer that is looking for an older one.
    (last_ != nullptr ? last_->next : found_).store(fresh, sync::release);
    last_ = fresh;
    return true;
  } catch (const std::bad_alloc&) {
    return false;
  }

  // Null if the ticket has been taken.
  [[gnu::noinline]] Run* find(std::uint64_t ticket) noexcept {
    Run* const first = found_.load(sync::acquire);
    Run* run = first;
    for (; run->number.load(sync::relaxed) != ticket / run_length; run = run->next.load(sync::acquire)) {
      if (head_.load(sync::relaxed) != ticket) return nullptr;
    }
    if (run != first) found_.store(run, sync::release);
    return run;
  }

  // Written by the producer.
  alignas(sync::padding) sync::Atomic<std::uint64_t> stored_;
  Run* last_ = nullptr;
  // Written by consumers.
  alignas(sync::padding) sync::Atomic<std::uint64_t> head_;
  sync::Atomic<Run*> found_;  // Where a search round the ring begins.
};

}  // namespace creel::queues
