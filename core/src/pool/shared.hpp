#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include <creel/admission.hpp>
#include <creel/detail/future_state.hpp>
#include <creel/detail/pool.hpp>
#include <creel/options.hpp>
#include <creel/sync/platform.hpp>

#include "core/src/pool/ctl.hpp"
#include "core/src/pool/idle_set.hpp"
#include "core/src/pool/ledger.hpp"
#include "core/src/pool/pace.hpp"
#include "queues/src/sync/event.hpp"

namespace creel::detail {

/// How one attempt to submit departs from the admission rule.
struct Waiver {
  bool beyond_capacity = false;
  /// A thread could not start, so the workers that exist decide.
  bool no_new_worker = false;
};

/// The words that a pool's submitters and workers share, beside its queue.
struct Shared {
  Shared(Pool& owner, Options resolved, std::size_t usable_cpus)
      : pool(owner),
        options(std::move(resolved)),
        cpus(usable_cpus),
        may_spin(cpus > 1 && options.idle != Idle::park) {
    set_sizes(options.core_size, options.max_size);
  }

  [[nodiscard]] Ctl ctl() const noexcept { return Ctl(ctl_word.load(sync::seq_cst)); }
  /// Under `mutex`, as is `set_sizes`.
  void set(Ctl next) noexcept {
    ctl_word.store(next.with_open(decide(next, unlimited / 2, Waiver{}) == Admission::accept).word(),
                   sync::seq_cst);
  }
  void set_sizes(std::size_t core, std::size_t max) noexcept {
    core_size.store(core, sync::relaxed);
    max_size.store(max, sync::relaxed);
    set(ctl().with_sizes(core, max));
  }

  /// The admission rule, for a queue that has had `pushed` pushes.
  [[gnu::always_inline]] Admission judge(std::uint64_t pushed, Waiver waiver) noexcept {
    const Ctl seen = ctl();
    if (seen.open() || decide(seen, ledger.outstanding_at_most(pushed), waiver) == Admission::accept)
        [[likely]]
      return Admission::accept;
    return judge_exactly(pushed, waiver);
  }
  [[gnu::noinline]] Admission judge_exactly(std::uint64_t pushed, Waiver waiver) noexcept {
    // First, because a direct task is counted before its worker.
    const Ctl seen = ctl();
    return decide(seen, ledger.outstanding(pushed), waiver);
  }

  /// Moves an accepted task to where its worker will find it.
  [[gnu::always_inline]] void place(TaskCell& task, TaskCell& to) const noexcept {
    task.move_to(to);
    task.ops = nullptr;
    if (to.ops->kind == TaskOps::Kind::future) to.as<FutureState*>()->accepted_by(pool.id(), may_spin);
  }

  /// Keeps the pool alive through a call during which a task or a handler may destroy the Executor.
  class [[nodiscard]] Hold {
   public:
    explicit Hold(const Shared& shared) noexcept : pool_(shared.pool.weak_from_this().lock()) {}
    Hold(const Hold&) = delete;
    Hold& operator=(const Hold&) = delete;
    ~Hold() { sync::note_release(pool_.get()); }

   private:
    std::shared_ptr<Pool> pool_;
  };

  Pool& pool;
  /// With the sizes that the pool began with.
  Options options;
  const std::size_t cpus;
  /// False for Idle::park, and where there is only one CPU to run on.
  const bool may_spin;

  Ledger ledger;
  IdleSet idle;

  // Read for every task, and rarely written.
  alignas(sync::padding) sync::Atomic<std::uint64_t> ctl_word;
  /// Wakes the first blocked submitter. It asks not to be woken while more than `wake_at_size` tasks are
  /// queued.
  sync::Event room;
  sync::Atomic<std::size_t> wake_at_size;
  /// Wakes those in `wait_idle`.
  sync::Event became_idle;

  /// Held for every change of the ctl word, and never while the user's code runs.
  alignas(sync::padding) mutable sync::Mutex mutex;
  /// A drain has ended, a thread has gone, or the pool has terminated.
  sync::Event changed;
  // Written under `mutex`. The ctl word's copies of the sizes saturate.
  sync::Atomic<std::size_t> core_size;
  sync::Atomic<std::size_t> max_size;
  sync::Atomic<std::size_t> largest_pool_size;
  Flow flow;
  /// Held to sweep or to drain the queue, since each would hide tasks from the other. A worker never waits
  /// for it, and none of the user's code runs in a sweep.
  sync::Mutex sifting;

 private:
  [[gnu::always_inline]] Admission decide(Ctl seen, std::size_t outstanding, Waiver waiver) const noexcept {
    const AdmissionInput in{seen.running(),  seen.workers(),
                            outstanding,     seen.core_size(),
                            seen.max_size(), waiver.beyond_capacity ? unlimited : options.queue.capacity(),
                            options.growth};
    if (waiver.no_new_worker && in.running) return has_room(in) ? Admission::accept : Admission::saturated;
    return admit(in);
  }
};

}  // namespace creel::detail
