#include <creel/detail/suspension.hpp>

#include <utility>

#include <creel/detail/context.hpp>
#include <creel/detail/follow.hpp>
#include <creel/detail/result.hpp>
#include <creel/errors.hpp>
#include <creel/future.hpp>

namespace creel::detail {

/// The task that resumes a coroutine. Dropped unrun, it resumes it with an error.
class Suspension::Turn final : public Result<void> {
 public:
  Suspension* suspension = nullptr;

 private:
  void call() override { std::exchange(suspension, nullptr)->resume(); }

  void discard() noexcept override {
    if (suspension == nullptr) return;
    std::exception_ptr& error = suspension->error_;
    error = take_error();
    if (!error) error = why_dropped(suspension->pool_.lock());
    call();
  }

  // While the pool runs, only a decorator drops a turn.
  static std::exception_ptr why_dropped(const std::shared_ptr<Pool>& pool) noexcept {
    const bool running = pool && pool->state() == State::running;
    std::exception_ptr error = running ? std::make_exception_ptr(CancelledError()) : refusal_by(pool.get());
    sync::note_release(pool.get());
    return error;
  }
};

void Suspension::prepare_turn(Pool& pool) {
  auto* turn = new Turn;
  const Future<void> unread(turn);
  prepare_follow_up(*turn, pool);
  turn->suspension = this;
  turn_ = turn;
  pool_ = pool.weak_from_this();
}

bool Suspension::send_turn() noexcept {
  std::exception_ptr refusal = send_follow_up(*turn_, pool_);
  if (!refusal) return true;
  error_ = std::move(refusal);
  drop_turn();
  return false;
}

void Suspension::drop_turn() noexcept {
  turn_->suspension = nullptr;
  std::exchange(turn_, nullptr)->abandon();
}

bool Suspension::suspend_until(Coroutine coroutine, FutureState& awaited) {
  coroutine_ = coroutine;
  if (Pool* home = Context::own().pool) prepare_turn(*home);
  if (awaited.attach(*this)) return true;
  if (turn_ != nullptr) drop_turn();
  return false;
}

bool Suspension::suspend_to(Coroutine coroutine, const std::weak_ptr<Pool>& pool) {
  coroutine_ = coroutine;
  const std::shared_ptr<Pool> held = pool.lock();
  if (!held) std::rethrow_exception(refusal_by(nullptr));
  prepare_turn(*held);
  sync::note_release(held.get());
  return send_turn();
}

void Suspension::fire() noexcept {
  if (turn_ == nullptr || !send_turn()) resume();
}

void Suspension::resume() noexcept {
  const Scoped running(Context::own().state, coroutine_.state);
  std::coroutine_handle<>(coroutine_.handle).resume();
}

void Suspension::check() {
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
}

}  // namespace creel::detail
