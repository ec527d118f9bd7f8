#include "core/src/pool/door.hpp"

#include <algorithm>
#include <cerrno>
#include <mutex>
#include <new>
#include <stdexcept>
#include <string>
#include <system_error>

#include "queues/src/sync/spin.hpp"

namespace creel::detail {
namespace {

/// From this capacity up, a blocked submitter waits for half the queue to drain, and so is woken once for
/// many tasks. It takes whatever room there is after `patience`.
constexpr std::size_t deep_capacity = 16;
constexpr Duration patience = std::chrono::milliseconds(1);
/// Each look at a deep queue takes a line from its workers.
constexpr sync::Time deep_poll_interval{1'000};

void do_nothing(TaskCell& /*cell*/) noexcept {}
constexpr TaskOps husk_ops{TaskOps::Kind::husk, do_nothing, do_nothing, nullptr};

/// An offer in the shape of a task: moving it into the pool is what builds it.
struct Unbuilt {
  Offer* offer;
  std::exception_ptr* error;

  static void build(TaskCell& from, TaskCell& to) noexcept {
    const Unbuilt self = from.as<Unbuilt>();
    try {
      Task task = self.offer->make();
      task.cell().move_to(to);
      task.cell().ops = nullptr;
    } catch (...) {
      *self.error = std::current_exception();
      to.ops = &husk_ops;
    }
  }
};
constexpr TaskOps unbuilt_ops{TaskOps::Kind::plain, do_nothing, do_nothing, Unbuilt::build};

// Running out of threads or memory is a state that the pool rides out, not a mistake in its options.
bool is_shortage(const std::exception_ptr& error) noexcept {
  try {
    std::rethrow_exception(error);
  } catch (const std::system_error& refusal) {
    return refusal.code() == std::errc::resource_unavailable_try_again;
  } catch (const std::bad_alloc&) {
    return true;
  } catch (...) {
    return false;
  }
}

}  // namespace

void Door::throw_no_level(std::size_t level) const {
  throw std::invalid_argument("creel: priority is " + std::to_string(static_cast<std::ptrdiff_t>(level)) +
                              "; the queue of pool '" + shared_.options.name + "' has levels 0 to " +
                              std::to_string(shared_.options.queue.levels() - 1));
}

Door::Outcome Door::attempt(Entry& entry, bool beyond_capacity) {
  for (Waiver waiver{beyond_capacity, false};;) {
    switch (store_.push(entry.task, entry.level, waiver)) {
      case Admission::accept:
        return Outcome::accepted;
      case Admission::reject:
        // A shutdown closes the queue and then changes the state, under this lock. The caller sees both.
        if (shared_.ctl().running()) const std::lock_guard lock(shared_.mutex);
        return Outcome::shut_down;
      case Admission::saturated:
        return waiver.no_new_worker ? Outcome::no_thread : Outcome::saturated;
      case Admission::start_worker:
        const Crew::Start start = crew_.start_with(entry.task, waiver, entry.start_error);
        if (start == Crew::Start::started) return Outcome::accepted;
        waiver.no_new_worker = start == Crew::Start::failed;
    }
  }
}

Door::Outcome Door::enter(Entry& entry) {
  return must_queue_up() && shared_.ctl().running() ? Outcome::saturated : attempt(entry, false);
}

Door::Outcome Door::force(Entry& entry) {
  const Outcome outcome = attempt(entry, false);
  return outcome == Outcome::saturated || outcome == Outcome::no_thread ? attempt(entry, true) : outcome;
}

bool Door::deep() const noexcept { return shared_.options.queue.capacity() >= deep_capacity; }

Door::Outcome Door::spin_for_room(Entry& entry, sync::Deadline deadline) {
  Outcome outcome = Outcome::saturated;
  const auto done = [&] {
    if (deep() && store_.size() > shared_.options.queue.capacity() / 2) return false;
    return (outcome = attempt(entry, false)) != Outcome::saturated;
  };
  static_cast<void>(
      sync::per_thread<sync::Spinner>().spin(done, deadline, deep() ? deep_poll_interval : sync::Time()));
  return outcome;
}

// docs/architecture.md gives the argument under "Blocked submitters and wait_idle".
Door::Outcome Door::wait_for_room(Entry& entry, sync::Deadline deadline) {
  if (deadline.passed()) return Outcome::saturated;
  if (shared_.may_spin && !shared_.options.fair) {
    if (const Outcome outcome = spin_for_room(entry, deadline); outcome != Outcome::saturated) return outcome;
  }
  sync::Line::Place place(line_);
  if (!place.reach_front(deadline)) return enter(entry);
  for (bool patient = deep();;) {
    shared_.wake_at_size.store(patient ? shared_.options.queue.capacity() / 2 : unlimited, sync::relaxed);
    const sync::Event::Key key = shared_.room.arm();
    // Reads each pop that missed the arm, and through it the count of the task before.
    static_cast<void>(store_.size());
    const Outcome outcome = attempt(entry, false);
    if (outcome != Outcome::saturated || deadline.passed()) {
      shared_.room.disarm();
      return outcome;
    }
    if (!shared_.room.wait(key, patient ? std::min(deadline, sync::Deadline::after(patience)) : deadline))
      patient = false;
  }
}

bool Door::try_execute(Offer& offer, std::size_t level, sync::Deadline deadline) {
  check(level);
  std::exception_ptr build_error;
  alignas(TaskCell::alignment) TaskCell task;
  ::new (task.storage) Unbuilt{&offer, &build_error};
  task.ops = &unbuilt_ops;

  if (must_queue_up() || store_.push(task, level, Waiver{}) != Admission::accept) {
    const Shared::Hold hold(shared_);
    Entry entry{task, level};
    Outcome outcome = enter(entry);
    if (outcome == Outcome::saturated) outcome = wait_for_room(entry, deadline);
    report_start_error(entry);
    if (outcome != Outcome::accepted) {
      shared_.ledger.count_rejected();
      if (shared_.options.trace) shared_.options.trace->refused();
      return false;
    }
  }
  if (!build_error) return true;
  const Shared::Hold hold(shared_);
  shared_.ledger.count_withdrawn();
  store_.announce_progress();
  std::rethrow_exception(build_error);
}

bool Door::follow(Task& task, std::size_t level) {
  check(level);
  if (store_.push(task.cell(), level, Waiver{}) == Admission::accept) return true;
  const Shared::Hold hold(shared_);
  Entry entry{task.cell(), level};
  const bool accepted = force(entry) == Outcome::accepted;
  report_start_error(entry);
  if (!accepted) shared_.ledger.count_rejected();
  return accepted;
}

void Door::report_start_error(const Entry& entry) noexcept {
  if (entry.start_error && !is_shortage(entry.start_error)) shared_.pool.report(entry.start_error);
}

}  // namespace creel::detail
