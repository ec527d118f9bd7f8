#include "core/src/services/stopwatch.hpp"

#include <algorithm>
#include <bit>
#include <new>
#include <utility>
#include <vector>

#include <creel/detail/context.hpp>

#include "queues/src/sync/thread_slot.hpp"

namespace creel::detail {
namespace {

/// A task, and when its wait began.
struct Timed {
  Task task;
  std::uint64_t pool_id;
  sync::Time since;

  /// Records the times, if `wanted` at the end, and unless the task was handed back and runs outside its
  /// pool.
  template <class Wanted>
  void run(Wanted wanted) {
    const Pool* pool = Context::own().pool;
    if (pool == nullptr || pool->id() != pool_id) return task();
    const auto record = [&, start = sync::now()] {
      if (wanted()) pool->stopwatch()->record(start - since, sync::now() - start);
    };
    try {
      TaskCell& cell = task.cell();
      std::exchange(cell.ops, nullptr)->run(cell);
    } catch (...) {
      record();
      throw;
    }
    record();
  }
};

/// The follow-up work that this thread is running, until the task inside it takes over the recording. That
/// one was wrapped when `then` was called, say, and did not wait for a worker all the time since.
const Timed*& running_follow_up() noexcept { return sync::per_thread<const Timed*>(); }

struct TimedTask {
  Timed timed;

  void operator()() {
    if (const Timed*& outer = running_follow_up(); outer != nullptr && outer->since >= timed.since)
      timed.since = std::exchange(outer, nullptr)->since;
    timed.run([] { return true; });
  }
};

struct TimedFollowUp : FollowUp {
  Timed timed;

  void operator()() {
    const Scoped<const Timed*> running(running_follow_up(), &timed);
    timed.run([] { return running_follow_up() != nullptr; });
  }
};

}  // namespace

Task Stopwatch::timed(Task& task, const Pool& pool) {
  return TimedTask{{std::move(task), pool.id(), sync::now()}};
}

bool Stopwatch::follow_timed(Task& task, std::size_t level, Pool& pool) {
  Task wrapper = TimedFollowUp{{}, {Task(), pool.id(), sync::now()}};
  Task& inner = Boxed<TimedFollowUp>::callable(wrapper.cell()).timed.task;
  inner = std::move(task);
  const auto give_back = [&] {
    if (wrapper) task = std::move(inner);
  };
  try {
    const bool accepted = pool.follow_untimed(wrapper, level);
    give_back();
    return accepted;
  } catch (...) {
    give_back();
    throw;
  }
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
