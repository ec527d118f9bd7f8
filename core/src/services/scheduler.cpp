#include <creel/scheduler.hpp>

#include <creel/sync/deadline.hpp>

#include "core/src/services/timetable.hpp"

namespace creel {

Scheduler::Scheduler(Executor& pool) : pool_(*pool.pool()), timetable_(new detail::Timetable(pool.pool())) {}

Scheduler::~Scheduler() { timetable_->close(); }

std::size_t Scheduler::pending() const noexcept { return timetable_->pending(); }

void Scheduler::add(Task& task, detail::Alarm& alarm, Duration delay) {
  // With no delay it is due now, and so does not overtake those that were due earlier.
  timetable_->add(task, alarm,
                  delay > Duration::zero() ? sync::Deadline::after(delay) : sync::Deadline(sync::now()));
}

}  // namespace creel
