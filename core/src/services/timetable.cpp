#include "core/src/services/timetable.hpp"

#include <pthread.h>

#include <algorithm>
#include <exception>

#include <creel/detail/future_state.hpp>
#include <creel/detail/package.hpp>

#include "core/src/services/refusal.hpp"

namespace creel::detail {
namespace {

/// A heap keeps room for this many, so that a light load never calls the allocator for it.
constexpr std::size_t least_capacity = 256;

/// The timetable whose thread this is.
const Timetable*& served() noexcept { return sync::per_thread<const Timetable*>(); }

}  // namespace

void Alarm::leave() noexcept { timetable_->remove(*this); }

Timetable::Timetable(std::shared_ptr<Pool> pool) : pool_(std::move(pool)), thread_(thread_main, this, 0) {}

Timetable::~Timetable() { sync::note_release(pool_.get()); }

void Timetable::release(Lock& lock) noexcept {
  const bool last = --references_ == 0;
  lock.unlock();
  if (last) delete this;
}

std::size_t Timetable::pending() const noexcept {
  const Lock lock(mutex_);
  return heap_.size() - gaps_;
}

void Timetable::add(Task& task, Alarm& alarm, sync::Deadline due) {
  if (pool_->state() != State::running) return fail_unrun(task, *pool_, rejection_of(*pool_));
  task.cell().as<FutureState*>()->mark_follow_up();
  const Lock lock(mutex_);
  if (closed_) return;
  heap_.emplace_back(due, added_++, alarm);
  std::push_heap(heap_.begin(), heap_.end());
  alarm.timetable_ = this;
  alarm.state_ = task.cell().as<FutureState*>();
  task.cell().ops = nullptr;
  ++references_;
  if (due >= next_look_) return;
  next_look_ = due;
  changed_.signal();  // Under the mutex, since the task may destroy the Scheduler.
}

void Timetable::remove(Alarm& alarm) noexcept {
  Lock lock(mutex_);
  const bool booked = alarm.booking_ != nullptr;
  if (booked) {
    alarm.booking_->alarm = nullptr;
    ++gaps_;
    tidy();
  }
  release(lock);
  // Only a `cancel` destroys a booked alarm, and its caller keeps the state alive.
  if (booked) alarm.state_->release_producer();
}

void Timetable::tidy() noexcept {
  if (gaps_ > heap_.size() / 4 * 3) {
    std::erase_if(heap_, [](const Booking& booking) { return booking.alarm == nullptr; });
    std::make_heap(heap_.begin(), heap_.end());
    gaps_ = 0;
  }
  if (heap_.capacity() > least_capacity && heap_.size() < heap_.capacity() / 4) heap_.shrink_to_fit();
}

// Null for a gap. Otherwise the caller has the producer's reference.
FutureState* Timetable::take_last() noexcept {
  Alarm* alarm = heap_.back().alarm;
  heap_.pop_back();
  if (alarm == nullptr) {
    --gaps_;
    return nullptr;
  }
  alarm->booking_ = nullptr;
  return alarm->state_;
}

void Timetable::hand_over(FutureState* state) noexcept {
  Task task = task_of(state);
  if (std::exception_ptr refusal = refusal_of(*pool_, [&] { return pool_->follow(task, 0); }))
    fail_unrun(task, *pool_, std::move(refusal));
}

void Timetable::hand_over_due(Lock& lock, sync::Deadline now) noexcept {
  while (!heap_.empty() && (heap_.front().due <= now || heap_.front().alarm == nullptr)) {
    std::pop_heap(heap_.begin(), heap_.end());
    FutureState* state = take_last();
    tidy();
    if (state == nullptr) continue;
    lock.unlock();
    hand_over(state);
    lock.lock();
  }
}

void* Timetable::thread_main(void* self) noexcept {
  pthread_setname_np(pthread_self(), "creel-timer");
  static_cast<Timetable*>(self)->keep_time();
  return nullptr;
}

void Timetable::keep_time() noexcept {
  served() = this;
  Lock lock(mutex_);
  for (;;) {
    next_look_ = sync::Deadline::past();
    hand_over_due(lock, sync::Deadline(sync::now()));
    if (closed_) return release(lock);
    const sync::Deadline until = next_look_ = heap_.empty() ? sync::Deadline::never() : heap_.front().due;
    const sync::Event::Key key = changed_.arm();
    lock.unlock();
    changed_.wait(key, until);
    lock.lock();
  }
}

void Timetable::close() noexcept {
  Lock lock(mutex_);
  closed_ = true;
  changed_.signal();
  lock.unlock();
  // A refused task's destructor, or what waited for its future, may destroy the Scheduler on its own thread.
  if (served() != this) thread_.join();
  lock.lock();
  hand_over_due(lock, sync::Deadline(sync::now()));
  while (!heap_.empty()) {
    FutureState* state = take_last();
    if (state == nullptr) continue;
    lock.unlock();
    state->abandon();
    lock.lock();
  }
  tidy();
  release(lock);
}

}  // namespace creel::detail
