#pragma once

#include <cstddef>
#include <cstdint>

#include <creel/admission.hpp>
#include <creel/detail/future_state.hpp>
#include <creel/detail/task_cell.hpp>

#include "core/src/pool/shared.hpp"
#include "queues/src/backend.hpp"
#include "queues/src/sync/thread_slot.hpp"

namespace creel::detail {

/// Picks tasks out of a queue.
class Judge {
 public:
  virtual queues::Sift operator()(TaskCell& task) noexcept = 0;

 protected:
  ~Judge() = default;
};

/// The pool's queue, whichever its backend, for all but the two hot paths. queues::Backend has the contracts.
class Store {
 public:
  explicit Store(Shared& shared) noexcept : shared_(shared) {}

  /// Queues the task and wakes a worker, if that is what the admission rule says. Throws std::bad_alloc.
  virtual Admission push(TaskCell& task, std::size_t level, Waiver waiver) = 0;
  [[nodiscard]] virtual std::size_t recheck() noexcept = 0;
  /// Waits for the pushes under way that `recheck` neither voids nor counts. Only the sharded queue has any.
  virtual void await_asking() const noexcept = 0;
  virtual void close() noexcept = 0;
  virtual void sift(std::size_t level, Judge& judge) noexcept = 0;
  [[nodiscard]] virtual std::uint64_t pushed() const noexcept = 0;
  [[nodiscard]] virtual std::size_t size() const noexcept = 0;
  [[nodiscard]] virtual std::size_t waiting() const noexcept = 0;
  virtual void shrink() noexcept = 0;
  virtual void warm() = 0;

  /// Whether at some moment of the call no task was outstanding, and every future was ready.
  [[nodiscard]] bool idle() const noexcept {
    const Ledger::Finished finished = shared_.ledger.finished();
    return finished.settled && finished.total() == shared_.ledger.admitted(pushed());
  }

  /// Wakes those who wait for tasks to finish. Follows a sequentially consistent write to the ledger.
  void announce_progress() noexcept {
    shared_.room.signal();
    if (shared_.became_idle.armed() && idle()) shared_.became_idle.signal();
  }

 protected:
  ~Store() = default;

  Shared& shared_;  // NOLINT(readability-identifier-naming)
};

template <queues::Backend Queue>
class StoreOf final : public Store {
 public:
  explicit StoreOf(Shared& shared) : Store(shared), queue_(shared.options.queue.levels()) {}

  [[nodiscard]] Queue& queue() noexcept { return queue_; }

  [[gnu::flatten]] Admission push(TaskCell& task, std::size_t level, Waiver waiver) override {
    return push_inline(task, level, waiver);
  }

  [[gnu::always_inline]] Admission push_inline(TaskCell& task, std::size_t level, Waiver waiver) try {
    Shared& shared = shared_;
    const sync::Visit visit(&shared);
    Admission verdict = Admission::reject;
    const queues::Push result = queue_.push(
        queues::Route{level, waiver.beyond_capacity},
        [&](std::uint64_t pushed) __attribute__((always_inline)) {
          return (verdict = shared.judge(pushed, waiver)) == Admission::accept;
        },
        [&](TaskCell& slot) __attribute__((always_inline)) { shared.place(task, slot); });
    if (result != queues::Push::accepted) return result == queues::Push::closed ? Admission::reject : verdict;
    shared.idle.notify();
    return Admission::accept;
  } catch (...) {
    announce_progress();  // The push may have been counted for a while.
    throw;
  }

  [[nodiscard]] std::size_t recheck() noexcept override { return queue_.recheck(); }
  void await_asking() const noexcept override {
    if constexpr (requires { queue_.await_asking(); }) queue_.await_asking();
  }
  void close() noexcept override { queue_.close(); }
  void sift(std::size_t level, Judge& judge) noexcept override { queue_.sift(level, judge); }
  [[nodiscard]] std::uint64_t pushed() const noexcept override { return queue_.pushed(); }
  [[nodiscard]] std::size_t size() const noexcept override { return queue_.size(); }
  [[nodiscard]] std::size_t waiting() const noexcept override { return queue_.waiting(); }
  void shrink() noexcept override { queue_.shrink(); }
  void warm() override { queue_.warm(); }

 private:
  Queue queue_;
};

/// What a task is that leaves its queue without reaching a worker.
[[nodiscard]] inline FutureState::Claim take_back(TaskCell& task) noexcept {
  if (task.ops->kind == TaskOps::Kind::future) return task.as<FutureState*>()->take_back();
  return task.ops->kind == TaskOps::Kind::husk ? FutureState::Claim::inlined : FutureState::Claim::open;
}

}  // namespace creel::detail
