#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <new>

#include <creel/detail/box.hpp>
#include <creel/detail/task_cell.hpp>
#include <creel/sync/deadline.hpp>
#include <creel/sync/platform.hpp>

namespace creel {

class Task;

namespace detail {

class FutureState;
class Pool;

/// What a future's consumer leaves to be done once the future is ready.
class Continuation {
 public:
  /// Called once, on the thread that made the future ready.
  virtual void fire() noexcept = 0;

  /// Fires now or, deep inside other continuations, once the innermost has returned: a chain of any length
  /// runs on a bounded stack.
  void trigger() noexcept;
  /// Fires those that this thread has put off. It must, before it waits for a future.
  static void catch_up() noexcept;

 protected:
  ~Continuation() = default;

 private:
  Continuation* next_ = nullptr;
};

/// Gives a task the outcome of the future that it returned.
struct Relay : Continuation {
  FutureState* outer = nullptr;
  /// Its consumer's reference is held until `outer` is destroyed, so that `cancel` and `wait` can reach it.
  FutureState* inner = nullptr;

  void fire() noexcept final;
  virtual void move_value() = 0;

 protected:
  ~Relay() = default;
};

/// A running task's own stop state. Few tasks ask for one, and making it would triple the cost of the rest.
class StopLink {
 public:
  virtual ~StopLink() = default;
  virtual void request() noexcept = 0;
};

/// What a task and its Future share: the callable, the outcome, and one word that settles every race between
/// them. docs/architecture.md gives the argument under "Futures".
class FutureState {
 public:
  FutureState() noexcept;
  FutureState(const FutureState&) = delete;
  FutureState& operator=(const FutureState&) = delete;

  static void* operator new(std::size_t size) {
    return Box::allocate_lasting(size, alignof(std::max_align_t));
  }
  static void* operator new(std::size_t size, std::align_val_t alignment) {
    return Box::allocate_lasting(size, static_cast<std::size_t>(alignment));
  }
  static void operator delete(void* state) noexcept { Box::free_lasting(state); }
  static void operator delete(void* state, std::align_val_t /*alignment*/) noexcept {
    Box::free_lasting(state);
  }

  /// Where the task stands when its producer gets to it.
  enum class [[nodiscard]] Claim { open, cancelled, inlined };
  /// What `publish` has left to do. All of it may run the user's code.
  enum class [[nodiscard]] Aftermath { none, destroy, fire, relay };

  // The producer's side. It ends with `publish` after a won claim, and with `release_producer` otherwise.

  /// The operations of a cell that holds the producer's pointer.
  static const TaskOps task_ops;
  /// Runs the callable inside the pool's decorators. Only before the future has been given to anybody.
  void decorate(Pool& pool);
  /// When decorated follow-up work was given to its pool, by the clock of that pool's timings. 0 until then.
  void set_queued_at(std::int64_t ticks) noexcept;
  [[nodiscard]] std::int64_t queued_at() const noexcept;
  /// From now on a worker of that pool may run the task when it waits for it. Given a strand's id, a wait
  /// inside that strand throws.
  void accepted_by(std::uint64_t pool_id, bool may_spin) noexcept {
    // Release: the callable and its decorators, to `claim_inline`.
    owner_.store(pool_id << 1 | (may_spin ? 0 : no_spin), sync::release);
  }
  /// Marks work that follows from accepted work: it is never evicted, nor run by a waiter. Only before the
  /// future has been given to anybody.
  void mark_follow_up() noexcept { word_.store(producer | consumer | follow_up, sync::relaxed); }
  [[nodiscard]] bool follows_up() const noexcept { return (word_.load(sync::relaxed) & follow_up) != 0; }
  /// Undoes `accepted_by` for a task that has left its queue unrun. It stays open if it was.
  Claim take_back() noexcept;
  [[nodiscard]] bool was_inlined() const noexcept { return (word_.load(sync::relaxed) & inlined) != 0; }

  /// If the task was open, it is now the caller's to run.
  Claim claim() noexcept;
  /// Calls the callable, and destroys it unless it returned a future. False if it threw.
  bool run() noexcept;
  /// Keeps an error as the outcome. Unread, it goes to the pool whose task is running.
  void fail(std::exception_ptr error) noexcept;
  void fail(std::exception_ptr error, std::weak_ptr<Pool> blamed) noexcept;
  /// Takes over the error of a ready state, if that has one.
  void fail_as(FutureState& other) noexcept;
  /// Makes the future ready, unless the callable returned one. With neither a value nor an error, it throws
  /// CancelledError.
  Aftermath publish() noexcept { return publish(ready_bit | producer); }
  void finish(Aftermath aftermath) noexcept;
  /// Publishes a task that was run by `Host::run_inline`, whose queue still holds the producer's pointer.
  void publish_inlined() noexcept { finish(publish(ready_bit)); }
  /// After a won claim, destroys the callable unrun and makes the future ready with the outcome so far.
  void complete() noexcept;
  /// Gives up a task without running it. The future throws CancelledError.
  void abandon() noexcept;
  void release_producer() noexcept { release(producer); }

  // The running task's side.

  [[nodiscard]] StopLink* stop_link() const noexcept { return stop_.get(); }
  void set_stop_link(std::unique_ptr<StopLink> link) noexcept;

  // The consumer's side. It ends with `release_consumer`.

  /// For a coroutine's state: its Future is being used, so the call that made it is over.
  virtual void call_has_returned() noexcept {}
  [[nodiscard]] bool ready() const noexcept { return (word_.load(sync::acquire) & ready_bit) != 0; }
  /// On a worker of the task's pool, runs the task if it has not started. Both waits throw
  /// std::logic_error inside the strand that holds the task.
  void wait();
  [[nodiscard]] bool wait(sync::Deadline deadline);
  [[nodiscard]] bool cancel() noexcept;
  /// At most once. False if the future is ready: then the continuation will not be fired.
  [[nodiscard]] bool attach(Continuation& continuation) noexcept;
  /// Only once ready, as is `take_error`.
  [[nodiscard]] bool succeeded() const noexcept { return !error_ && has_value(); }
  [[nodiscard]] std::exception_ptr take_error() noexcept { return std::move(error_); }
  void release_consumer() noexcept { release(consumer); }

 protected:
  virtual ~FutureState();
  /// Calls the callable and keeps its value.
  virtual void call() = 0;
  /// Destroys the callable. Called once, whether or not it ran.
  virtual void discard() noexcept = 0;
  [[nodiscard]] virtual bool has_value() const noexcept = 0;
  /// Called from `call`, once `relay` is filled in.
  void begin_relay() noexcept;
  [[nodiscard]] virtual Relay* relay() noexcept { return nullptr; }

 private:
  friend Relay;

  // The word. `started` is set by whoever wins the right to run or abandon the task, with `inlined` if that
  // is the consumer. `ready_bit` without `started` means cancelled. Each side clears its own reference, and
  // the last destroys the state. All other bits are only ever set.
  static constexpr std::uint32_t producer = 1;
  static constexpr std::uint32_t consumer = 2;
  static constexpr std::uint32_t started = 4;
  static constexpr std::uint32_t inlined = 8;
  static constexpr std::uint32_t ready_bit = 16;
  static constexpr std::uint32_t sleeper = 32;
  static constexpr std::uint32_t attached = 64;
  static constexpr std::uint32_t stop_wanted = 128;
  static constexpr std::uint32_t has_stop = 256;
  static constexpr std::uint32_t follow_up = 512;
  static constexpr std::uint32_t relaying = 1024;
  // The rest counts `take_back`s, which so fail a `claim_inline` that read the old owner.
  static constexpr std::uint32_t one_return = 2048;

  static constexpr std::uint64_t no_spin = 1;

  struct Inner;
  struct Decorated;

  static Claim claim_of(std::uint32_t word) noexcept;
  bool claim_inline(std::uint64_t pool_id) noexcept;
  [[nodiscard]] FutureState* relayed(std::uint32_t word) noexcept;
  bool cancel_own(FutureState*& inner) noexcept;
  void discard_all() noexcept;
  Aftermath publish(std::uint32_t flipped) noexcept;
  Aftermath make_ready(std::uint32_t flipped) noexcept;
  Aftermath made_ready(std::uint32_t before) noexcept;
  [[nodiscard]] bool was_last(std::uint32_t reference) noexcept;
  void release(std::uint32_t reference) noexcept;
  void destroy() noexcept;

  std::unique_ptr<Decorated> decorated_;
  std::unique_ptr<StopLink> stop_;
  Continuation* continuation_ = nullptr;
  std::weak_ptr<Pool> failed_in_;
  std::exception_ptr error_;
  sync::Atomic<std::uint64_t> owner_;  // The id of the task's pool or strand, and `no_spin`.
  sync::Atomic<std::uint32_t> waker_cpu_;
  sync::Atomic<std::uint32_t> word_{producer | consumer};
};

}  // namespace detail
}  // namespace creel
