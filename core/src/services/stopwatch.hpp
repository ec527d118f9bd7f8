#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <creel/sync/platform.hpp>
#include <creel/task.hpp>
#include <creel/timings.hpp>

#include "core/src/services/buckets.hpp"
#include "core/src/services/tick_clock.hpp"
#include "queues/src/sync/stable_array.hpp"

namespace creel::detail {

/// Keeps one pool's `Options::timings`. Each thread counts in a sheet of its own, with plain stores.
class Stopwatch {
 public:
  /// Begins the task's wait. It records its times if it runs as a task of that pool, whose stopwatch this is.
  void time(Task& task, std::uint64_t pool_id) const;
  /// Begins anew the wait of follow-up work, which could not start when `time` saw it.
  void restart(Task& task) const noexcept;

  /// Loses the times if there is no memory for this thread's sheet.
  void record(sync::Time wait, sync::Time run) noexcept;
  [[nodiscard]] Timings read() const;

 private:
  struct Stamp;
  struct Column {
    void add(sync::Time time) noexcept;

    /// A double, in nanoseconds. An integer would overflow after a billion waits of 20 seconds.
    sync::Atomic<std::uint64_t> sum_bits;
    std::array<sync::Atomic<std::uint64_t>, buckets::count> counts;
  };
  struct alignas(sync::padding) Sheet {
    Column wait;
    Column run;
  };
  struct Place {
    ~Place() { delete sheet.load(sync::relaxed); }
    sync::Atomic<Sheet*> sheet;
  };

  [[nodiscard]] Histogram total(Column Sheet::* column) const;

  TickClock clock_;
  /// By ThreadSlot::index. The next thread of that index carries on.
  sync::StableArray<Place> places_;
};

}  // namespace creel::detail
