#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <creel/sync/deadline.hpp>
#include <creel/sync/platform.hpp>

#include "queues/src/sync/index_stack.hpp"
#include "queues/src/sync/stable_array.hpp"

namespace creel::detail {

/// The workers that have no task. At most one is the searcher, which watches the queue; the rest sleep, each
/// on its own futex, and the last to lie down is woken first. docs/architecture.md gives the argument under
/// "Submit against a worker going to sleep".
class IdleSet {
 public:
  /// Makes room for the worker of this index. Throws std::bad_alloc.
  void add(std::size_t worker) { beds_.reach(static_cast<std::uint32_t>(worker)); }

  // The side of whoever has made work. Each call follows a sequentially consistent write that announces it.

  /// Sees to it that some worker will look at the queue.
  [[gnu::always_inline]] void notify() noexcept {
    if (has_sleepers()) wake_unless_watched();
  }
  void wake_all() noexcept {
    for (std::uint32_t i = 0, count = beds_.size(); i < count; ++i) wake(beds_[i], parked);
  }
  [[nodiscard]] bool has_sleepers() const noexcept { return !stack_.empty(); }

  // The worker's side. A searcher that stops owes the queue a look: it sleeps only after `lie_down` and a
  // probe, and takes a task or retires only with a `notify` for whatever is left.

  /// Whether the caller is now the searcher.
  [[nodiscard]] bool start_search() noexcept {
    return (watch_.fetch_or(searching, sync::relaxed) & searching) == 0;
  }
  void stop_search() noexcept { watch_.fetch_sub(searching, sync::seq_cst); }
  /// For a searcher that has found nothing. The next submit wakes a sleeper even if a worker is standing by.
  void give_up_search() noexcept { watch_.fetch_and(~(searching | coming), sync::seq_cst); }
  [[nodiscard]] bool has_searcher() const noexcept { return (watch_.load(sync::seq_cst) & searching) != 0; }

  /// From now on the worker can be woken. It must `get_up`, whether or not it sleeps.
  void lie_down(std::size_t worker) noexcept {
    const auto index = static_cast<std::uint32_t>(worker);
    lying_.fetch_add(1, sync::relaxed);
    // Acquire: the work of a waker that came too early, which releases it in `wake`.
    if ((beds_[index].word.fetch_or(listed | parked, sync::acquire) & listed) == 0) stack_.push(beds_, index);
  }

  /// As `lie_down`, but out of the submitters' reach: the worker counts as coming, so they wake nobody, and
  /// its sleep must have a deadline. Does nothing, and returns false, if there is no searcher.
  [[nodiscard]] bool stand_by(std::size_t worker) noexcept {
    std::uint64_t watch = watch_.load(sync::relaxed);
    if ((watch & searching) == 0 || !watch_.compare_exchange(watch, watch | coming, sync::relaxed))
      return false;
    lying_.fetch_add(1, sync::relaxed);
    beds_[static_cast<std::uint32_t>(worker)].word.fetch_or(parked, sync::relaxed);
    return true;
  }

  [[nodiscard]] std::size_t lying_roughly() const noexcept { return lying_.load(sync::relaxed); }

  /// The CPU of the thread that woke the worker, or nothing if the deadline came first.
  [[nodiscard]] std::optional<std::uint32_t> sleep(std::size_t worker, sync::Deadline deadline) noexcept {
    Bed& bed = beds_[static_cast<std::uint32_t>(worker)];
    for (std::uint32_t word = 0; ((word = bed.word.load(sync::relaxed)) & parked) != 0;) {
      if (!sync::futex_wait(bed.word, word, deadline.time())) return std::nullopt;
    }
    return bed.waker_cpu.load(sync::relaxed);
  }

  /// Whether the caller is now the searcher. If it is not, another worker is.
  [[nodiscard]] bool get_up(std::size_t worker) noexcept {
    beds_[static_cast<std::uint32_t>(worker)].word.fetch_and(~parked, sync::relaxed);
    lying_.fetch_sub(1, sync::relaxed);
    std::uint64_t watch = watch_.load(sync::relaxed);
    while (!watch_.compare_exchange(watch, ((watch & ~coming) | searching) + one_arrival, sync::relaxed)) {
    }
    return (watch & searching) == 0;
  }

 private:
  // A bed's word. Its worker sets both bits. `listed`, which says that the index is on the stack, is cleared
  // by whoever pops it; a worker that gets up by itself leaves its index there.
  static constexpr std::uint32_t listed = 1;
  static constexpr std::uint32_t parked = 2;

  // The watch word. `coming` says that a worker has been woken or is standing by, and has yet to get up. The
  // rest counts arrivals. Setting a bit needs no order: a submitter that misses it only wakes one worker too
  // many.
  static constexpr std::uint64_t searching = 1;
  static constexpr std::uint64_t coming = 2;
  static constexpr std::uint64_t one_arrival = 4;

  struct alignas(sync::padding) Bed {
    sync::Atomic<std::uint32_t> word;
    sync::Atomic<std::uint32_t> below;
    sync::Atomic<std::uint32_t> waker_cpu;
  };

  static bool wake(Bed& bed, std::uint32_t cleared) noexcept {
    bed.waker_cpu.store(sync::current_cpu(), sync::relaxed);
    if ((bed.word.fetch_and(~cleared, sync::release) & parked) == 0) return false;
    sync::futex_wake(&bed.word);
    return true;
  }

  [[gnu::always_inline]] void wake_unless_watched() noexcept {
    const std::uint64_t watch = watch_.load(sync::seq_cst);
    if ((watch & (searching | coming)) == 0) wake_one(watch);
  }

  [[gnu::noinline]] void wake_one(std::uint64_t watch) noexcept {
    while (const std::optional<std::uint32_t> index = stack_.pop(beds_)) {
      if (!wake(beds_[*index], listed | parked)) continue;
      // Only after the system call, so that nobody relies on a waker that is frozen before it. This fails if
      // any worker has got up meanwhile.
      watch_.compare_exchange(watch, watch | coming, sync::relaxed);
      return;
    }
  }

  sync::StableArray<Bed> beds_;
  // Apart, so that in a pool with no sleeper a submitter reads nothing that the searcher writes.
  alignas(sync::padding) sync::IndexStack stack_;
  alignas(sync::padding) sync::Atomic<std::uint64_t> watch_;
  sync::Atomic<std::size_t> lying_;
};

}  // namespace creel::detail
