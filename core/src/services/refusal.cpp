#include "core/src/services/refusal.hpp"

#include <new>
#include <utility>

#include <creel/detail/future_state.hpp>
#include <creel/errors.hpp>

namespace creel::detail {

std::exception_ptr rejection_of(const Pool& pool) noexcept try {
  using Reason = RejectedError::Reason;
  const Stats stats = pool.stats();
  return std::make_exception_ptr(RejectedError(
      stats.state == State::running ? Reason::no_thread : Reason::shut_down, pool.name(), stats));
} catch (const std::bad_alloc&) {
  return std::current_exception();
}

void fail_unrun(Task& task, Pool& pool, std::exception_ptr error) noexcept {
  FutureState& state = *task.cell().as<FutureState*>();
  task.cell().ops = nullptr;
  if (state.claim() != FutureState::Claim::open) return state.release_producer();
  state.fail(std::move(error), pool.weak_from_this());
  state.complete();
}

}  // namespace creel::detail
