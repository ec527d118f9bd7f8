#include <creel/detail/follow.hpp>

#include <new>
#include <utility>

#include <creel/detail/package.hpp>
#include <creel/errors.hpp>
#include <creel/task.hpp>

#include "core/src/services/refusal.hpp"

namespace creel::detail {

void prepare_follow_up(FutureState& state, Pool& pool) {
  state.mark_follow_up();
  if (!pool.decorates()) return;
  try {
    state.decorate(pool);
  } catch (...) {
    state.abandon();
    throw;
  }
}

std::exception_ptr refusal_by(const Pool* pool) noexcept try {
  if (pool != nullptr) return rejection_of(*pool);
  return std::make_exception_ptr(RejectedError(RejectedError::Reason::shut_down, "",
                                               {.state = State::terminated}, "it has been destroyed"));
} catch (const std::bad_alloc&) {
  return std::current_exception();
}

std::exception_ptr send_follow_up(FutureState& state, const std::weak_ptr<Pool>& pool) noexcept {
  const std::shared_ptr<Pool> held = pool.lock();
  if (!held) return refusal_by(nullptr);
  Task task = task_of(&state);
  std::exception_ptr refusal;
  try {
    if (!held->follow(task, 0)) refusal = refusal_by(held.get());
  } catch (const std::bad_alloc&) {
    refusal = std::current_exception();
  }
  task.cell().ops = nullptr;
  sync::note_release(held.get());
  return refusal;
}

void Sequel::start(FutureState& source, FutureState& task) noexcept {
  source_ = &source;
  task_ = &task;
  if (!source.attach(*this)) fire();
}

void Sequel::fire() noexcept {
  std::exception_ptr refusal;
  const bool runs = needs_ == Needs::outcome || source_->succeeded();
  if (runs) {
    leave_source();
    // A cancelled task does not trouble its pool.
    if (!task_->ready()) {
      refusal = send_follow_up(*task_, pool_);
      if (!refusal) return;
    }
  }
  const bool open = task_->claim() == FutureState::Claim::open;
  if (open) runs ? task_->fail(std::move(refusal), pool_) : task_->fail_as(*source_);
  if (!runs) leave_source();
  open ? task_->complete() : task_->release_producer();
}

void Sequel::leave_source() noexcept {
  // The first caller's last use of the source comes before the second frees it. Neither can free this object
  // under the other: `fire` has the producer's reference, and `cancel` the consumer's.
  if (!one_left_.load(sync::acquire) && !one_left_.exchange(true, sync::acq_rel)) return;
  if (source_ != nullptr) source_->release_consumer();
}

}  // namespace creel::detail
