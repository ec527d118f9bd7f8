#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <creel/stats.hpp>
#include <creel/sync/platform.hpp>

#include "queues/src/sync/stable_array.hpp"

namespace creel::detail {

/// The pool's counts. Nothing counts outstanding tasks, which would move a cache line for each. They are the
/// queue's pushes and the tasks that started a worker, less what the tallies and the drops have finished.
class Ledger {
 public:
  /// One worker's counts, written by that worker alone. The next worker of its index carries on.
  class alignas(sync::padding) Tally {
   public:
    void complete() noexcept { add(one); }
    /// Counts a task before its future is ready, as admission needs, yet holds up `wait_idle` until `settle`.
    void complete_unsettled() noexcept { add(one + unsettled); }
    void settle() noexcept { add(-unsettled); }
    /// Orders the counts so far before the caller's later looks at who is waiting for them.
    void flush() noexcept { progress_.fetch_add(0, sync::seq_cst); }
    void add_husks(std::int64_t count) noexcept {
      husks_.store(husks_.load(sync::relaxed) + count, sync::relaxed);
    }

   private:
    friend class Ledger;
    static constexpr std::uint64_t unsettled = 1;
    static constexpr std::uint64_t one = 2;

    // Release: all that the task did, to whoever sees it counted.
    void add(std::uint64_t amount) noexcept {
      progress_.store(progress_.load(sync::relaxed) + amount, sync::release);
    }

    sync::Atomic<std::uint64_t> progress_;
    sync::Atomic<std::int64_t> husks_;
  };

  struct Finished {
    std::uint64_t completed = 0;
    std::uint64_t dropped = 0;
    std::uint64_t withdrawn = 0;
    bool settled = true;

    [[nodiscard]] std::uint64_t total() const noexcept { return completed + dropped + withdrawn; }
  };

  /// Throws std::bad_alloc.
  [[nodiscard]] Tally& tally(std::size_t worker) {
    return tallies_.reach(static_cast<std::uint32_t>(worker));
  }

  /// A task that starts a worker. Counted before the worker is, and published with it by the ctl word.
  void count_direct() noexcept { direct_.fetch_add(1, sync::relaxed); }
  void count_dropped(std::uint64_t count = 1) noexcept { dropped_.fetch_add(count, sync::seq_cst); }
  /// A task that was accepted, but could then not be built. A husk stands in its place.
  void count_withdrawn() noexcept {
    add_husks(1);
    withdrawn_.fetch_add(1, sync::seq_cst);
  }
  /// A husk is a queue's item whose task is no longer outstanding.
  void add_husks(std::int64_t count) noexcept { husks_.fetch_add(count, sync::relaxed); }
  void count_failed() noexcept { failed_.fetch_add(1, sync::relaxed); }
  void count_rejected() noexcept { rejected_.fetch_add(1, sync::relaxed); }
  void count_caller_ran() noexcept { caller_ran_.fetch_add(1, sync::relaxed); }

  [[nodiscard]] Finished finished() const noexcept {
    Finished sum{0, dropped_.load(sync::seq_cst), withdrawn_.load(sync::seq_cst)};
    for (std::uint32_t i = 0, count = tallies_.size(); i < count; ++i) {
      const std::uint64_t progress = tallies_[i].progress_.load(sync::seq_cst);
      sum.completed += progress / Tally::one;
      sum.settled = sum.settled && (progress & Tally::unsettled) == 0;
    }
    return sum;
  }

  [[nodiscard]] std::uint64_t admitted(std::uint64_t pushed) const noexcept {
    return pushed + direct_.load(sync::relaxed);
  }

  /// At least the outstanding tasks, for as long as `pushed` is the queue's count. Reads no worker's line.
  [[nodiscard]] std::size_t outstanding_at_most(std::uint64_t pushed) const noexcept {
    // Acquire: the direct starts of the tasks that it counts.
    const std::uint64_t finished = finished_seen_.load(sync::acquire);
    return admitted(pushed) - finished;
  }

  /// At most the tasks that were outstanding at some moment of the call, so a pool that this finds full was
  /// full.
  [[nodiscard]] std::size_t outstanding(std::uint64_t pushed) noexcept {
    const std::uint64_t in = admitted(pushed);
    const std::uint64_t out = finished().total();
    if (out != finished_seen_.load(sync::relaxed)) finished_seen_.store(out, sync::release);
    return in - std::min(in, out);
  }

  /// Fills in the totals, and splits the outstanding tasks into queued and active.
  template <class Queue>
  void fill(Stats& stats, const Queue& queue) const noexcept {
    stats.failed = failed_.load(sync::relaxed);
    const Finished done = finished();
    std::int64_t husks = husks_.load(sync::relaxed);
    for (std::uint32_t i = 0, count = tallies_.size(); i < count; ++i)
      husks += tallies_[i].husks_.load(sync::relaxed);
    const std::int64_t queued = static_cast<std::int64_t>(queue.waiting()) - husks;
    const std::uint64_t outstanding = std::max(admitted(queue.pushed()), done.total()) - done.total();
    stats.queued =
        std::min<std::size_t>(static_cast<std::size_t>(std::max<std::int64_t>(queued, 0)), outstanding);
    stats.active = outstanding - stats.queued;
    stats.completed = done.completed;
    stats.dropped = done.dropped;
    stats.accepted = done.completed + done.dropped + outstanding;
    stats.failed = std::min(stats.failed, stats.completed);
    stats.rejected = rejected_.load(sync::relaxed);
    stats.caller_ran = caller_ran_.load(sync::relaxed);
  }

 private:
  sync::StableArray<Tally> tallies_;
  // Read by every submit.
  alignas(sync::padding) sync::Atomic<std::uint64_t> direct_;
  sync::Atomic<std::uint64_t> finished_seen_;  // Some earlier `finished().total()`.
  // Off the common path.
  alignas(sync::padding) sync::Atomic<std::uint64_t> dropped_;
  sync::Atomic<std::uint64_t> withdrawn_;
  sync::Atomic<std::int64_t> husks_;
  sync::Atomic<std::uint64_t> failed_;
  sync::Atomic<std::uint64_t> rejected_;
  sync::Atomic<std::uint64_t> caller_ran_;
};

}  // namespace creel::detail
