#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

#include <creel/detail/pool.hpp>
#include <creel/sync/platform.hpp>
#include <creel/task.hpp>
#include <creel/timings.hpp>

#include "core/src/services/buckets.hpp"
#include "queues/src/sync/stable_array.hpp"

namespace creel::detail {

/// Keeps one pool's `Options::timings`. Each thread counts in a sheet of its own, with plain stores.
class Stopwatch {
 public:
  /// Moves from `task`. It is timed from now, if it runs as a task of that pool.
  [[nodiscard]] static Task timed(Task& task, const Pool& pool);
  /// `Pool::follow` for a pool with timings. The work waits from now, also if `timed` wrapped it earlier.
  [[nodiscard]] static bool follow_timed(Task& task, std::size_t level, Pool& pool);

  /// Loses the times if there is no memory for this thread's sheet.
  void record(sync::Time wait, sync::Time run) noexcept;
  [[nodiscard]] Timings read() const;

 private:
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

  /// By ThreadSlot::index. The next thread of that index carries on.
  sync::StableArray<Place> places_;
};

}  // namespace creel::detail
