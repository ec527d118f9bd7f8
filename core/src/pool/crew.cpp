#include "core/src/pool/crew.hpp"

#include <algorithm>
#include <mutex>
#include <stdexcept>
#include <utility>

#include <creel/detail/context.hpp>
#include <creel/sync/latch.hpp>

namespace creel::detail {
namespace {

/// The pool for which this thread is in a hook. A start may be waiting for that hook, so it cannot start one.
struct InHook {
  const Crew* of = nullptr;
};

template <class Hook, class... Args>
void call_hook(Pool& pool, const Hook& hook, Args... args) noexcept {
  try {
    if (hook) hook(args...);
  } catch (...) {
    pool.report(std::current_exception());
  }
}

}  // namespace

/// One thread. Its starter owns this until it opens `counted`; then the thread does.
struct Crew::Post {
  Post(Crew& owner, std::size_t number)
      : hold(owner.shared_),
        crew(owner),
        index(number),
        job(owner.make_job_(number)),
        seat(owner.setup_.take_seat()) {}

  Shared::Hold hold;
  Crew& crew;
  std::size_t index;
  std::unique_ptr<Job> job;
  Seat seat;
  sync::Thread thread;
  std::exception_ptr error;
  sync::Latch up;
  sync::Latch counted;
  alignas(TaskCell::alignment) TaskCell first{};
};

Crew::Crew(Shared& shared, Store& store, ThreadSetup setup, MakeJob make_job)
    : shared_(shared), store_(store), setup_(std::move(setup)), make_job_(std::move(make_job)) {}

Crew::Start Crew::start_with(TaskCell& task, Waiver waiver, std::exception_ptr& error) noexcept {
  try {
    return start(&task, false,
                 [&] { return shared_.judge_exactly(store_.pushed(), waiver) == Admission::start_worker; });
  } catch (...) {
    error = std::current_exception();
  }
  try_terminate();  // A shutdown may have been waiting for this start.
  return Start::failed;
}

void Crew::prestart() {
  // Counted, because with a short keep-alive the first may retire before the last is up.
  for (std::size_t left = shared_.ctl().core_size(); left > 0; --left) {
    if (start(nullptr, true, [this] { return shared_.ctl().workers() < shared_.ctl().core_size(); }) !=
        Start::started)
      return;
  }
}

void Crew::start_for_backlog() noexcept {
  const auto needed = [this] {
    const Ctl ctl = shared_.ctl();
    const std::size_t most =
        shared_.options.growth == Growth::threads_first ? ctl.max_size() : ctl.core_size();
    const bool serves = ctl.running() || (ctl.state() == State::shutdown && store_.size() != 0);
    return serves && ctl.workers() < most && shared_.ledger.outstanding(store_.pushed()) > ctl.workers();
  };
  try {
    while (needed() && start(nullptr, false, needed) == Start::started) {
    }
  } catch (...) {
    shared_.pool.report(std::current_exception());
  }
  try_terminate();
}

template <class Needed>
Crew::Start Crew::start(TaskCell* first, bool wait_until_up, Needed needed) {
  if (sync::per_thread<InHook>().of == this)
    throw std::logic_error("a thread hook cannot start a worker of its own pool");
  std::unique_lock starting(start_mutex_);
  std::unique_lock lock(shared_.mutex);
  if (!needed()) return Start::not_needed;
  const std::size_t index = take_index(lock);
  if (shared_.ctl().state() > State::shutdown) {
    // The pool stopped or terminated while this waited for the index.
    leave_index(index);
    return Start::not_needed;
  }
  lock.unlock();

  std::unique_ptr<Post> post;
  try {
    post = create_thread(index, wait_until_up || shared_.options.on_thread_start || shared_.options.nice);
  } catch (...) {
    lock.lock();
    leave_index(index);
    throw;
  }

  lock.lock();
  const Ctl ctl = shared_.ctl();
  // After a shutdown the worker is still counted, and leaves like any other.
  const bool accepted = first != nullptr && ctl.running();
  if (accepted) shared_.ledger.count_direct();
  shared_.set(ctl.with_workers(ctl.workers() + 1));
  shared_.largest_pool_size.store(std::max(shared_.largest_pool_size.load(sync::relaxed), ctl.workers() + 1),
                                  sync::relaxed);
  lock.unlock();
  starting.unlock();

  // A worker that lay down while the pool was at its core size sleeps without a deadline.
  if (ctl.workers() == ctl.core_size()) shared_.idle.wake_all();
  if (accepted) shared_.place(*first, post->first);
  post.release()->counted.open();
  return first == nullptr || accepted ? Start::started : Start::not_needed;
}

// The lowest free index, which stays below max: a retired worker's stop hook is waited for if need be.
std::size_t Crew::take_index(std::unique_lock<sync::Mutex>& lock) {
  for (;;) {
    const auto index =
        static_cast<std::size_t>(std::find(taken_.begin(), taken_.end(), false) - taken_.begin());
    if (index < shared_.ctl().max_size() || threads_ == shared_.ctl().workers()) {
      if (index == taken_.size()) taken_.push_back(false);
      taken_[index] = true;
      ++threads_;
      return index;
    }
    const sync::Event::Key key = shared_.changed.arm();
    lock.unlock();
    shared_.changed.wait(key, sync::Deadline::never());
    lock.lock();
  }
}

void Crew::leave_index(std::size_t index) noexcept {
  taken_[index] = false;
  --threads_;
  shared_.changed.signal();
}

std::unique_ptr<Crew::Post> Crew::create_thread(std::size_t index, bool wait_until_up) {
  shared_.idle.add(index);
  auto post = std::make_unique<Post>(*this, index);
  post->thread = sync::Thread(thread_main, post.get(), shared_.options.stack_size);
  if (wait_until_up && post->up.wait() && post->error) {
    post->thread.join();
    std::rethrow_exception(post->error);
  }
  return post;
}

void* Crew::thread_main(void* argument) noexcept {
  Post& post = *static_cast<Post*>(argument);
  Crew& crew = post.crew;
  Context::own().worker_of = crew.shared_.pool.id();
  Context::own().worker_index = post.index;
  sync::per_thread<InHook>().of = &crew;
  try {
    crew.set_up(post);
  } catch (...) {
    post.error = std::current_exception();
  }
  const bool failed = post.error != nullptr;
  post.up.open();
  if (failed) return nullptr;
  sync::per_thread<InHook>().of = nullptr;

  post.counted.wait();
  const std::unique_ptr<Post> own(&post);
  post.job->run(post.first);
  crew.depart(post);
  return nullptr;
}

// Throws only for options that make the starter wait until the thread is up.
void Crew::set_up(Post& post) {
  try {
    post.seat.bind();
  } catch (...) {
    shared_.pool.report(std::current_exception());
  }
  setup_.apply(shared_.options, post.index);
  if (shared_.options.on_thread_start) shared_.options.on_thread_start(post.index);
}

bool Crew::retire(Reason reason) noexcept {
  const std::lock_guard lock(shared_.mutex);
  const Ctl ctl = shared_.ctl();
  if (reason == Reason::excess && ctl.workers() <= ctl.max_size()) return false;
  if (reason == Reason::idle && ctl.workers() <= ctl.core_size() && !shared_.options.core_timeout)
    return false;
  shared_.set(ctl.with_workers(ctl.workers() - 1));
  if (reason != Reason::idle) return true;
  // Every later push sees the lower count, and every earlier one is seen here.
  if (store_.recheck() == 0 && store_.size() == 0) return true;
  shared_.set(ctl);
  return false;
}

void Crew::depart(Post& post) noexcept {
  post.job.reset();
  if (shared_.ctl().workers() == 0) store_.shrink();
  {
    const Scoped in_hook(sync::per_thread<InHook>().of, this);
    call_hook(shared_.pool, shared_.options.on_thread_stop, post.index);
  }
  post.seat = Seat();
  Context::own().worker_index.reset();
  {
    const std::lock_guard lock(shared_.mutex);
    std::swap(last_ended_, post.thread);
    leave_index(post.index);
  }
  try_terminate();
  post.thread.join();
}

void Crew::try_terminate() noexcept {
  std::unique_lock lock(shared_.mutex);
  const Ctl ctl = shared_.ctl();
  // The queue is empty then, since the last worker leaves only an empty one.
  if (threads_ != 0 || ctl.draining() || (ctl.state() != State::shutdown && ctl.state() != State::stop))
    return;
  shared_.set(ctl.with_state(State::tidying));
  lock.unlock();
  {
    const Scoped holding_up(Context::own().holding_up, shared_.pool.id());
    call_hook(shared_.pool, shared_.options.on_terminated);
  }
  lock.lock();
  shared_.set(shared_.ctl().with_state(State::terminated));
  shared_.changed.signal();
}

void Crew::join() noexcept {
  std::unique_lock lock(shared_.mutex);
  sync::Thread last = std::move(last_ended_);
  lock.unlock();
  last.join();
}

}  // namespace creel::detail
