#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <utility>

#include <creel/detail/context.hpp>
#include <creel/detail/future_state.hpp>
#include <creel/detail/task_cell.hpp>

#include "core/src/pool/crew.hpp"
#include "core/src/pool/seeker.hpp"
#include "core/src/pool/shared.hpp"
#include "core/src/pool/store.hpp"
#include "core/src/pool/sweep.hpp"

namespace creel::detail {

/// The worker loop: runs tasks, and counts each one's fate.
template <queues::Backend Queue>
class alignas(sync::padding) Worker final : public Job, private Host {
 public:
  Worker(Shared& shared, StoreOf<Queue>& store, Crew& crew, std::size_t index)
      : shared_(shared),
        store_(store),
        tally_(shared.ledger.tally(index)),
        seeker_(shared, store, crew, tally_, index) {}

  [[gnu::flatten]] void run(TaskCell& task) noexcept override {
    const Scoped pool(Context::own().pool, &shared_.pool);
    const Scoped<Host*> host(Context::own().host, this);
    sync::run_hot([this, &task] {
      while (task.ops != nullptr || seeker_.next(task)) {
        perform(task);
        task.ops = nullptr;
      }
    });
  }

 private:
  /// Inline runs between sweeps. More make a sweep cheaper for each; fewer leave less memory in husks.
  static constexpr std::size_t sweep_every = 1024;

  [[gnu::always_inline]] void perform(TaskCell& task) noexcept {
    if (task.ops->kind == TaskOps::Kind::future) return perform(*task.as<FutureState*>());
    if (task.ops->kind == TaskOps::Kind::husk) [[unlikely]]
      return tally_.add_husks(-1);
    try {
      task.ops->run(task);
    } catch (...) {
      shared_.ledger.count_failed();
      shared_.pool.report(std::current_exception());
    }
    tally_.complete();
  }

  [[gnu::noinline, gnu::flatten]] void perform(FutureState& state) noexcept {
    if (const FutureState::Claim claim = state.claim(); claim != FutureState::Claim::open) [[unlikely]] {
      state.release_producer();
      return claim == FutureState::Claim::inlined ? tally_.add_husks(-1) : shared_.ledger.count_dropped();
    }
    if (!state.run()) shared_.ledger.count_failed();
    tally_.complete_unsettled();
    // Whoever waits for this future may submit again at once, and would wake another worker for it.
    seeker_.search_early();
    if (const FutureState::Aftermath aftermath = state.publish(); aftermath != FutureState::Aftermath::none) {
      seeker_.stop_searching();
      state.finish(aftermath);
    }
    tally_.settle();
  }

  void run_inline(FutureState& state) noexcept override {
    tally_.add_husks(1);
    {
      const Scoped pool(Context::own().pool, &shared_.pool);
      if (!state.run()) shared_.ledger.count_failed();
    }
    tally_.complete();
    tally_.flush();
    shared_.room.signal();
    state.publish_inlined();
    if (++inlined_ >= sweep_every && sweep_husks(shared_, store_, tally_, 4 * sweep_every)) inlined_ = 0;
  }

  Shared& shared_;
  StoreOf<Queue>& store_;
  Ledger::Tally& tally_;
  Seeker<Queue> seeker_;
  std::size_t inlined_ = 0;
};

}  // namespace creel::detail
