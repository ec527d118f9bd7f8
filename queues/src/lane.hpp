#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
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
    if (!(ticket % run_length != 0 ? last_->buffer.put(fill) : begin_run(ticket / run_length, fill)))
        [[unlikely]]
      return false;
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
  static constexpr std::uint64_t run_length = Buffer<T>::capacity;

  // Puts the item into the oldest buffer that is free, or else into a new one. Going past those that a
  // stopped consumer holds keeps the ring from growing meanwhile.
  template <class Fill>
  [[gnu::noinline]] bool begin_run(std::uint64_t number, Fill fill) noexcept {
    const std::uint64_t oldest_with_tickets = head_.load(sync::relaxed) / run_length;
    for (Run* run = last_; run != nullptr;) {
      run = run->next.load(sync::relaxed);
      if (run->number.load(sync::relaxed) >= oldest_with_tickets) break;
      if (run->buffer.put(fill)) {
        run->number.store(number, sync::relaxed);
        last_ = run;
        return true;
      }
      if (run == last_) break;
    }
    return add_run(number, fill);
  }

  template <class Fill>
  bool add_run(std::uint64_t number, Fill& fill) noexcept try {
    auto run = std::make_unique_for_overwrite<Run>();
    if (!run->buffer.put(fill)) return false;
    run->number.store(number, sync::relaxed);
    run->next.store(last_ != nullptr ? last_->next.load(sync::relaxed) : run.get(), sync::relaxed);
    // Release: the new run, to a consumer that is looking for an older one.
    (last_ != nullptr ? last_->next : found_).store(run.get(), sync::release);
    last_ = run.release();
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
