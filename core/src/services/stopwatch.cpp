#include "core/src/services/stopwatch.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <new>
#include <utility>
#include <vector>

#include <creel/detail/context.hpp>
#include <creel/detail/future_state.hpp>
#include <creel/detail/pool.hpp>

#include "queues/src/sync/thread_slot.hpp"

namespace creel::detail {

/// Lies in a task's cell behind the callable, so that timing a small one allocates nothing.
struct Stopwatch::Stamp {
  const TaskOps* inner;
  std::uint64_t pool_id;
  TickClock::Ticks since;

  static constexpr std::size_t offset = TaskCell::capacity - 3 * sizeof(std::uint64_t);

  static Stamp of(const TaskCell& cell) noexcept {
    Stamp stamp{};
    std::memcpy(&stamp, cell.storage + offset, sizeof stamp);
    return stamp;
  }
  void put_on(TaskCell& cell) const noexcept {
    static_assert(offset + sizeof(Stamp) == TaskCell::capacity && sizeof(Box) <= offset);
    static constexpr TaskOps bytewise{TaskOps::Kind::plain, run, destroy, nullptr};
    static constexpr TaskOps relocated{TaskOps::Kind::plain, run, destroy, relocate};
    std::memcpy(cell.storage + offset, this, sizeof(Stamp));
    cell.ops = inner->relocate == nullptr ? &bytewise : &relocated;
  }

  static void destroy(TaskCell& cell) noexcept { of(cell).inner->destroy(cell); }
  static void relocate(TaskCell& from, TaskCell& to) noexcept {
    const Stamp stamp = of(from);
    stamp.inner->relocate(from, to);
    stamp.put_on(to);
  }
  static void run(TaskCell& cell) {
    const Stamp stamp = of(cell);
    const Context& context = Context::own();
    // A task that was handed back may run anywhere, and after its pool is gone.
    if (context.pool == nullptr || context.pool->id() != stamp.pool_id) return stamp.inner->run(cell);
    struct Lap {
      Stopwatch& watch;
      TickClock::Ticks since;
      TickClock::Ticks start = watch.clock_.now();
      ~Lap() {
        watch.record(watch.clock_.between(since, start), watch.clock_.between(start, watch.clock_.now()));
      }
    };
    const Lap lap{*context.pool->stopwatch(),
                  std::max(stamp.since, context.state != nullptr ? context.state->queued_at() : 0)};
    stamp.inner->run(cell);
  }
};

void Stopwatch::time(Task& task, std::uint64_t pool_id) const {
  // A lambda that holds a Task is boxed, which leaves room in the cell.
  if (task.cell().ops->size > Stamp::offset) task = [large = std::move(task)]() mutable { large(); };
  Stamp{task.cell().ops, pool_id, clock_.now()}.put_on(task.cell());
}

void Stopwatch::restart(Task& task) const noexcept {
  if (task.cell().ops->kind == TaskOps::Kind::future)
    task.cell().as<FutureState*>()->set_queued_at(clock_.now());
}

void Stopwatch::Column::add(sync::Time time) noexcept {
  const sync::Time::rep nanoseconds = std::max<sync::Time::rep>(time.count(), 0);
  sync::Atomic<std::uint64_t>& count = counts[buckets::index_of(static_cast<std::uint64_t>(nanoseconds))];
  count.store(count.load(sync::relaxed) + 1, sync::relaxed);
  const double sum = std::bit_cast<double>(sum_bits.load(sync::relaxed)) + static_cast<double>(nanoseconds);
  sum_bits.store(std::bit_cast<std::uint64_t>(sum), sync::relaxed);
}

void Stopwatch::record(sync::Time wait, sync::Time run) noexcept try {
  Place& place = places_.reach(sync::ThreadSlot::own().index);
  Sheet* sheet = place.sheet.load(sync::relaxed);
  if (sheet == nullptr) [[unlikely]] {
    sheet = new Sheet;
    place.sheet.store(sheet, sync::release);  // The empty sheet, to `total`.
  }
  sheet->wait.add(wait);
  sheet->run.add(run);
} catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the task itself has succeeded.
}

Histogram Stopwatch::total(Column Sheet::* column) const {
  std::vector<std::uint64_t> counts(buckets::count);
  double sum = 0;
  for (std::uint32_t i = 0, places = places_.size(); i < places; ++i) {
    const Sheet* sheet = places_[i].sheet.load(sync::acquire);
    if (sheet == nullptr) continue;
    for (std::size_t b = 0; b < counts.size(); ++b)
      counts[b] += (sheet->*column).counts[b].load(sync::relaxed);
    sum += std::bit_cast<double>((sheet->*column).sum_bits.load(sync::relaxed));
  }
  return {std::move(counts), std::chrono::duration<double, std::nano>(sum)};
}

Timings Stopwatch::read() const { return {total(&Sheet::wait), total(&Sheet::run)}; }

}  // namespace creel::detail
