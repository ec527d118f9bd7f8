#include "core/src/pool/policy.hpp"

#include <utility>

#include <creel/detail/context.hpp>

#include "core/src/errors.hpp"

namespace creel::detail {
namespace {

using Outcome = Door::Outcome;

/// Takes the first task that may be evicted, and drops it at the end of the scope: by then its place has been
/// given to the new task, and no other submitter can take it.
class Eviction final : public Judge {
 public:
  Eviction(Shared& shared, Store& store) noexcept : shared_(shared), store_(store) {}
  Eviction(const Eviction&) = delete;
  Eviction& operator=(const Eviction&) = delete;
  ~Eviction() {
    if (!found()) return;
    {
      const Scoped holding_up(Context::own().holding_up, shared_.pool.id());
      victim_ = nullptr;
    }
    shared_.ledger.count_dropped();
    store_.announce_progress();
  }

  [[nodiscard]] bool found() const noexcept { return static_cast<bool>(victim_); }

  queues::Sift operator()(TaskCell& task) noexcept override {
    if (task.ops->kind == TaskOps::Kind::follow_up) return queues::Sift::keep;
    if (task.ops->kind == TaskOps::Kind::future && task.as<FutureState*>()->follows_up())
      return queues::Sift::keep;
    if (take_back(task) == FutureState::Claim::inlined) {
      task.ops->destroy(task);
      shared_.ledger.add_husks(-1);
      return queues::Sift::taken;
    }
    victim_ = Task::adopt(task);
    return queues::Sift::taken_last;
  }

 private:
  Shared& shared_;
  Store& store_;
  Task victim_;
};

}  // namespace

void Policy::execute(Task& task, std::size_t level) {
  const Shared::Hold hold(shared_);
  const SaturationPolicy& policy = shared_.options.on_saturation;
  Door::Entry entry{task.cell(), level};
  // A worker that waited for room could be waiting for itself.
  const bool never_blocks = policy == Saturation::block && shared_.pool.on_own_worker();
  Outcome outcome = never_blocks ? door_.force(entry) : door_.enter(entry);
  if (outcome == Outcome::saturated && policy == Saturation::block)
    outcome = door_.wait_for_room(entry, sync::Deadline::never());
  if (outcome == Outcome::saturated && policy == Saturation::discard_oldest) outcome = evict_for(entry);

  if (outcome == Outcome::no_thread) reject(RejectedError::Reason::no_thread, entry.start_error);
  door_.report_start_error(entry);
  if (outcome == Outcome::shut_down) reject(RejectedError::Reason::shut_down);
  if (outcome == Outcome::saturated) refuse(task);
}

Outcome Policy::evict_for(Door::Entry& entry) {
  Eviction eviction(shared_, store_);
  for (std::size_t level = 0; level <= entry.level && !eviction.found(); ++level)
    store_.sift(level, eviction);
  // With nothing to evict, the queue may have drained meanwhile.
  return eviction.found() ? door_.force(entry) : door_.enter(entry);
}

void Policy::refuse(Task& task) {
  const SaturationPolicy& policy = shared_.options.on_saturation;
  if (policy == Saturation::abort) reject(RejectedError::Reason::saturated);
  if (policy == Saturation::caller_runs) return run_here(task);
  shared_.ledger.count_rejected();
  if (!policy.builtin()) policy.handler()(std::move(task), executor_);
}

void Policy::run_here(Task& task) noexcept {
  shared_.ledger.count_caller_ran();
  const Scoped pool(Context::own().pool, &shared_.pool);
  const Scoped state(Context::own().state, nullptr);
  try {
    task();
  } catch (...) {
    shared_.pool.report(std::current_exception());
  }
}

void Policy::reject(RejectedError::Reason reason, const std::exception_ptr& cause) {
  shared_.ledger.count_rejected();
  throw RejectedError(reason, shared_.options.name, shared_.pool.stats(), cause ? describe(cause) : "");
}

}  // namespace creel::detail
