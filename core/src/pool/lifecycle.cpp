#include "core/src/pool/lifecycle.hpp"

#include <mutex>
#include <new>
#include <stdexcept>
#include <string>
#include <utility>

#include <creel/detail/context.hpp>

#include "queues/src/sync/spin.hpp"

namespace creel::detail {
namespace {

/// Each look takes a line from every worker.
constexpr sync::Time idle_poll_interval{300};

/// A pool that a forked child has inherited. Its threads do not exist there and its locks may be held, so it
/// is never destroyed; the list keeps it in a leak checker's sight.
struct Orphan {
  Shared::Hold hold;
  const Orphan* next;
};

}  // namespace

void Lifecycle::open() {
  if (!shared_.options.prestart) return;
  try {
    store_.warm();
    crew_.prestart();
  } catch (...) {
    shared_.options.on_terminated = nullptr;  // The user never had this pool.
    close();
    throw;
  }
}

bool Lifecycle::waits_for_caller() const noexcept {
  return Context::own().worker_of == shared_.pool.id() || Context::own().holding_up == shared_.pool.id();
}

void Lifecycle::forbid_self_wait(const char* call) const {
  if (!waits_for_caller()) return;
  throw std::logic_error(std::string("creel: ") + call + " on a worker of pool '" + shared_.options.name +
                         "' would wait for itself");
}

bool Lifecycle::wait_idle(sync::Deadline deadline) {
  const Shared::Hold hold(shared_);
  forbid_self_wait("wait_idle");
  return until_idle(deadline);
}

bool Lifecycle::until_idle(sync::Deadline deadline) noexcept {
  Continuation::catch_up();
  const auto idle = [this] { return store_.idle(); };
  if (idle()) return true;
  if (shared_.may_spin && sync::per_thread<sync::Spinner>().spin(idle, deadline, idle_poll_interval))
    return true;
  return shared_.became_idle.await(idle, deadline);
}

void Lifecycle::resize(std::size_t core_size, std::size_t max_size) {
  const Shared::Hold hold(shared_);
  const Options sizes = resolve({.core_size = core_size, .max_size = max_size});
  {
    const std::lock_guard lock(shared_.mutex);
    shared_.set_sizes(sizes.core_size, sizes.max_size);
  }
  // A push that went by the old sizes must be counted in the backlog, or start over.
  store_.await_asking();
  while (store_.recheck() != 0 && shared_.ctl().workers() < shared_.ctl().max_size()) sync::yield();
  crew_.start_for_backlog();
  const Ctl ctl = shared_.ctl();
  if (ctl.workers() > ctl.core_size()) shared_.idle.wake_all();
  shared_.room.signal();
}

void Lifecycle::wake_everybody() noexcept {
  shared_.idle.wake_all();
  shared_.room.signal();
  crew_.try_terminate();
}

// docs/architecture.md gives the argument under "Shutdown against submit".
void Lifecycle::shutdown() noexcept {
  const Shared::Hold hold(shared_);
  {
    const std::lock_guard lock(shared_.mutex);
    if (!shared_.ctl().running()) return;
    store_.close();
    shared_.set(shared_.ctl().with_state(State::shutdown));
  }
  wake_everybody();
}

std::vector<Task> Lifecycle::shutdown_now() {
  const Shared::Hold hold(shared_);
  std::vector<Task> unrun;
  try {
    if (!begin_drain(unrun)) return unrun;
  } catch (const std::bad_alloc&) {
    shutdown();  // The queue is closed, and there is no memory to hand it back in: its tasks run.
    throw;
  }
  drain(unrun);
  wake_everybody();
  return unrun;
}

bool Lifecycle::begin_drain(std::vector<Task>& unrun) {
  const std::lock_guard lock(shared_.mutex);
  if (shared_.ctl().state() >= State::stop) return false;
  store_.close();
  unrun.reserve(store_.size());
  shared_.set(shared_.ctl().with_state(State::stop).with_draining(true));
  return true;
}

void Lifecycle::drain(std::vector<Task>& unrun) noexcept {
  struct HandBack final : Judge {
    HandBack(Ledger& books, std::vector<Task>& out) noexcept : ledger(books), tasks(out) {}
    queues::Sift operator()(TaskCell& task) noexcept override {
      if (tasks.size() == tasks.capacity()) return queues::Sift::keep;
      const FutureState::Claim claim = take_back(task);
      claim == FutureState::Claim::inlined ? ledger.add_husks(-1) : ledger.count_dropped();
      claim == FutureState::Claim::open ? tasks.push_back(Task::adopt(task)) : task.ops->destroy(task);
      took = true;
      return queues::Sift::taken;
    }
    bool took = false;
    Ledger& ledger;
    std::vector<Task>& tasks;
  } hand_back(shared_.ledger, unrun);
  {
    const Scoped holding_up(Context::own().holding_up, shared_.pool.id());
    const std::lock_guard lock(shared_.sifting);
    for (std::size_t level = shared_.options.queue.levels(); level-- > 0;) {
      // An eviction that is under way may put tasks aside behind a sift's back, which can end that early.
      do {
        store_.sift(level, hand_back);
      } while (std::exchange(hand_back.took, false));
    }
  }
  store_.announce_progress();
  const std::lock_guard lock(shared_.mutex);
  shared_.set(shared_.ctl().with_draining(false));
  shared_.changed.signal();
}

bool Lifecycle::await_termination(sync::Deadline deadline) {
  const Shared::Hold hold(shared_);
  forbid_self_wait("await_termination");
  return until_terminated(deadline);
}

bool Lifecycle::until_terminated(sync::Deadline deadline) noexcept {
  return shared_.changed.await([this] { return shared_.ctl().state() == State::terminated; }, deadline);
}

void Lifecycle::close() noexcept {
  if (sync::fork_count() != forks_) {
    auto& orphans = sync::process_wide<sync::Atomic<const Orphan*>>();
    if (auto* orphan = new (std::nothrow) Orphan{Shared::Hold(shared_), nullptr})
      orphan->next = orphans.exchange(orphan, sync::relaxed);
    return;
  }
  if (waits_for_caller()) return shutdown();
  until_idle(sync::Deadline::never());
  shutdown();
  until_terminated(sync::Deadline::never());
  crew_.join();
  closed_.store(true, sync::relaxed);
}

}  // namespace creel::detail
