#include <creel/detail/future_state.hpp>

#include <stdexcept>
#include <utility>

#include <creel/detail/context.hpp>
#include <creel/detail/pool.hpp>
#include <creel/task.hpp>

#include "core/src/errors.hpp"
#include "queues/src/sync/spin.hpp"

namespace creel::detail {
namespace {

void run_cell(TaskCell& cell) {
  FutureState& state = *cell.as<FutureState*>();
  if (state.claim() != FutureState::Claim::open) return state.release_producer();
  state.run();
  state.finish(state.publish());
}

void destroy_cell(TaskCell& cell) noexcept { cell.as<FutureState*>()->abandon(); }

struct Serials {
  std::uint64_t next = 0;
};

// Each thread takes them in blocks, so that submitters share no counter.
std::uint64_t fresh_serial() noexcept {
  constexpr std::uint64_t block = 1 << 20;
  std::uint64_t& next = sync::per_thread<Serials>().next;
  if (next % block == 0) next = Pool::fresh_id() * block;
  return next++;
}

}  // namespace

const TaskOps FutureState::task_ops{TaskOps::Kind::future, run_cell, destroy_cell, nullptr};

/// Lives as long as the state, since a `cancel` may destroy the task while the producer sets the time.
struct FutureState::Decorated {
  Task task;
  std::uint64_t serial;
  std::int64_t queued_at = 0;
};

/// The task as its decorators see it. They go inside the state, so that cancelling destroys them too, a
/// worker that waits runs them too, and they have returned when the future is ready.
struct FutureState::Inner {
  std::uint64_t serial;

  void operator()() const {
    // A decorator that keeps the task for later has cancelled it, and a new state may have its address.
    FutureState* state = Context::own().state;
    if (state == nullptr || !state->decorated_ || state->decorated_->serial != serial) return;
    try {
      state->call();
    } catch (...) {
      state->fail(std::current_exception());
      throw;
    }
  }
};

FutureState::FutureState() noexcept = default;

FutureState::~FutureState() {
  if (!error_) return;
  if (const std::shared_ptr<Pool> pool = failed_in_.lock()) {
    pool->report(error_);
    sync::note_release(pool.get());
  } else if (worth_reporting(error_)) {
    print_error(nullptr, error_);
  }
}

void FutureState::decorate(Pool& pool) {
  const std::uint64_t serial = fresh_serial();
  decorated_ = std::make_unique<Decorated>(Decorated{Inner{serial}, serial});
  pool.decorate(decorated_->task);
}

void FutureState::set_queued_at(std::int64_t ticks) noexcept {
  if (decorated_) decorated_->queued_at = ticks;
}

std::int64_t FutureState::queued_at() const noexcept { return decorated_ ? decorated_->queued_at : 0; }

FutureState::Claim FutureState::claim_of(std::uint32_t word) noexcept {
  if ((word & inlined) != 0) return Claim::inlined;
  return (word & (started | ready_bit)) != 0 ? Claim::cancelled : Claim::open;
}

FutureState::Claim FutureState::take_back() noexcept {
  owner_.store(0, sync::relaxed);
  // Release: a `claim_inline` that sees the new count sees no owner.
  return claim_of(word_.fetch_add(one_return, sync::release));
}

FutureState::Claim FutureState::claim() noexcept {
  // A guess instead of a load, which would fetch the line once to read and again to write.
  std::uint32_t word = producer | consumer;
  while (claim_of(word) == Claim::open && !word_.compare_exchange(word, word | started, sync::relaxed)) {
  }
  return claim_of(word);
}

bool FutureState::claim_inline(std::uint64_t pool_id) noexcept {
  std::uint32_t word = word_.load(sync::acquire);
  while (claim_of(word) == Claim::open && (word & follow_up) == 0 &&
         owner_.load(sync::acquire) >> 1 == pool_id) {
    if (word_.compare_exchange(word, word | started | inlined, sync::acquire)) return true;
  }
  return false;
}

bool FutureState::run() noexcept {
  {
    const Scoped running(Context::own().state, this);
    try {
      decorated_ ? decorated_->task() : call();
    } catch (...) {
      fail(std::current_exception());
    }
    if ((word_.load(sync::relaxed) & relaying) == 0) discard_all();
  }
  return !error_;
}

void FutureState::fail(std::exception_ptr error) noexcept {
  error_ = std::move(error);
  if (Pool* pool = Context::own().pool) failed_in_ = pool->weak_from_this();
}

void FutureState::fail(std::exception_ptr error, std::weak_ptr<Pool> blamed) noexcept {
  error_ = std::move(error);
  failed_in_ = std::move(blamed);
}

void FutureState::fail_as(FutureState& other) noexcept {
  fail(other.take_error(), std::move(other.failed_in_));
}

void FutureState::begin_relay() noexcept {
  owner_.store(owner_.load(sync::relaxed) & no_spin, sync::relaxed);
  // Release: the relay, to `cancel` and `wait`. Whichever of this and `cancel` comes second passes it on.
  if ((word_.fetch_or(relaying, sync::release) & stop_wanted) != 0)
    static_cast<void>(relay()->inner->cancel());
}

FutureState* FutureState::relayed(std::uint32_t word) noexcept {
  return (word & relaying) != 0 ? relay()->inner : nullptr;
}

void Relay::fire() noexcept {
  try {
    // An error that is there already came from a decorator.
    if (!outer->error_) inner->succeeded() ? move_value() : outer->fail_as(*inner);
  } catch (...) {
    outer->fail(std::current_exception());
  }
  outer->discard_all();
  outer->finish(
      outer->make_ready(FutureState::ready_bit | (outer->was_inlined() ? 0 : FutureState::producer)));
}

void FutureState::discard_all() noexcept {
  if (decorated_) decorated_->task = nullptr;
  discard();
}

FutureState::Aftermath FutureState::publish(std::uint32_t flipped) noexcept {
  return (word_.load(sync::relaxed) & relaying) != 0 ? Aftermath::relay : make_ready(flipped);
}

FutureState::Aftermath FutureState::make_ready(std::uint32_t flipped) noexcept {
  waker_cpu_.store(sync::current_cpu(), sync::relaxed);
  // One step sets `ready_bit`, which is clear, and clears `producer`, which is set. Release: the outcome.
  return made_ready(word_.fetch_add((flipped & ready_bit) - (flipped & producer), sync::release));
}

// The state may be gone by now, unless the result says otherwise.
FutureState::Aftermath FutureState::made_ready(std::uint32_t before) noexcept {
  if ((before & sleeper) != 0) sync::futex_wake(&word_);
  if ((before & attached) != 0) return Aftermath::fire;
  return (before & consumer) != 0 ? Aftermath::none : Aftermath::destroy;
}

void FutureState::finish(Aftermath aftermath) noexcept {
  if (aftermath == Aftermath::none) return;
  if (aftermath == Aftermath::destroy) return destroy();
  if (aftermath == Aftermath::relay) {
    if (Relay& own = *relay(); !own.inner->attach(own)) own.trigger();
    return;
  }
  static_cast<void>(word_.load(sync::acquire));  // The continuation.
  continuation_->trigger();
}

// A loop, as in `cancel` and `wait`: futures that return futures nest without limit.
void FutureState::destroy() noexcept {
  for (FutureState* state = this; state != nullptr;) {
    // Acquire: the other side's last use.
    FutureState* inner = state->relayed(state->word_.load(sync::acquire));
    delete state;
    state = inner != nullptr && inner->was_last(consumer) ? inner : nullptr;
  }
}

void FutureState::complete() noexcept {
  discard_all();
  finish(publish());
}

void FutureState::abandon() noexcept {
  if (claim() != Claim::open) return release_producer();
  complete();
}

bool FutureState::was_last(std::uint32_t reference) noexcept {
  const std::uint32_t other = (producer | consumer) ^ reference;
  // Release: this side's last use, to `destroy`.
  return (word_.load(sync::relaxed) & other) == 0 || (word_.fetch_sub(reference, sync::release) & other) == 0;
}

void FutureState::release(std::uint32_t reference) noexcept {
  if (was_last(reference)) destroy();
}

void FutureState::set_stop_link(std::unique_ptr<StopLink> link) noexcept {
  stop_ = std::move(link);
  // Release: the link, to `cancel`. Whichever of the two comes second makes the request.
  if ((word_.fetch_or(has_stop, sync::acq_rel) & stop_wanted) != 0) stop_->request();
}

bool FutureState::cancel() noexcept {
  FutureState* inner = nullptr;
  const bool cancelled = cancel_own(inner);
  while (inner != nullptr) std::exchange(inner, nullptr)->cancel_own(inner);
  return cancelled;
}

bool FutureState::cancel_own(FutureState*& inner) noexcept {
  for (std::uint32_t word = word_.load(sync::relaxed); (word & ready_bit) == 0;) {
    const bool running = (word & started) != 0;
    if (!word_.compare_exchange(word, word | (running ? stop_wanted : ready_bit), sync::acq_rel)) continue;
    if (running) {
      if ((word & has_stop) != 0) stop_->request();
      inner = relayed(word);
      return false;
    }
    discard_all();
    finish(made_ready(word));
    return true;
  }
  return false;
}

bool FutureState::attach(Continuation& continuation) noexcept {
  continuation_ = &continuation;
  // Release: the continuation, to whoever makes the future ready. `ready` acquires the outcome.
  return !(ready() || ((word_.fetch_or(attached, sync::release) & ready_bit) != 0 && ready()));
}

void FutureState::wait() {
  if (const Context& context = Context::own(); context.host != nullptr) {
    for (FutureState* state = this; state != nullptr;
         state = state->relayed(state->word_.load(sync::acquire))) {
      if (state->claim_inline(context.worker_of)) context.host->run_inline(*state);
      if (ready()) return;
    }
  }
  static_cast<void>(wait(sync::Deadline::never()));
}

bool FutureState::wait(sync::Deadline deadline) {
  Continuation::catch_up();
  if (deadline == sync::Deadline::past()) return ready();
  if (const Context& context = Context::own();
      context.strand != 0 && owner_.load(sync::relaxed) >> 1 == context.strand &&
      (context.state == this || claim_of(word_.load(sync::relaxed)) == Claim::open)) {
    throw std::logic_error("creel: a task of a strand would wait for a task that cannot run before it ends");
  }
  auto& spinner = sync::per_thread<sync::Spinner>();
  if ((owner_.load(sync::relaxed) & no_spin) == 0 && spinner.spin([this] { return ready(); }, deadline))
    return true;
  const sync::Time since = sync::now();
  for (std::uint32_t word = 0; ((word = word_.fetch_or(sleeper, sync::acquire)) & ready_bit) == 0;) {
    if (!sync::futex_wait(word_, word | sleeper, deadline.time())) return ready();
  }
  spinner.slept(since, waker_cpu_.load(sync::relaxed));
  return true;
}

}  // namespace creel::detail
