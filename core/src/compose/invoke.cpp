#include <creel/invoke.hpp>

#include <optional>
#include <span>
#include <utility>

#include <creel/options.hpp>
#include <creel/sync/latch.hpp>

namespace creel::detail {
namespace {

/// One run of a batch.
class Invocation {
 public:
  Invocation(Pool& pool, std::span<Batch::Part> parts, sync::Deadline deadline, FutureState* race) noexcept
      : pool_(pool), parts_(parts), deadline_(deadline), race_(race) {}

  /// Returns whether the deadline cancelled the race.
  bool run() {
    try {
      submit();
    } catch (...) {
      cancel();
      await();
      throw;
    }
    await();
    return timed_out_;
  }

 private:
  void submit() {
    if (deadline_.passed()) return expire();
    bool blocks = false;
    if (deadline_ != sync::Deadline::never()) {
      const SaturationPolicy policy = pool_.options().on_saturation;
      blocks = policy == Saturation::block && !pool_.on_own_worker();
      // A caller that runs tasks cannot watch the clock.
      if (pool_.on_own_worker() || policy == Saturation::caller_runs || !policy.builtin())
        watcher_.emplace(watch, this, 0);
    }
    for (Batch::Part& part : parts_) {
      if (part.state->ready()) continue;
      if (blocks && offer(part.task)) continue;
      if (!watcher_ && deadline_.passed()) return expire();
      Task task = std::move(part.task);
      pool_.execute(task, 0);
      Continuation::catch_up();
    }
  }

  bool offer(Task& task) {
    OfferOf offer([&task] { return std::move(task); });
    return pool_.try_execute(offer, 0, deadline_);
  }

  void await() {
    for (const Batch::Part& part : parts_) {
      if (part.state->ready()) continue;
      if (!watcher_ && deadline_ != sync::Deadline::never() && !part.state->wait(deadline_)) expire();
      part.state->wait();
    }
    if (race_ != nullptr) race_->wait();
    if (!watcher_) return;
    ended_.open();
    watcher_->join();
  }

  static void* watch(void* self) noexcept {
    auto& invocation = *static_cast<Invocation*>(self);
    if (!invocation.ended_.wait(invocation.deadline_)) invocation.timed_out_ = invocation.cancel();
    return nullptr;
  }

  void expire() noexcept {
    timed_out_ = cancel();
    deadline_ = sync::Deadline::never();
  }

  // Queued tasks first, as a Gathering does.
  bool cancel() noexcept {
    const bool lost = race_ != nullptr && race_->cancel();
    for (std::size_t i = parts_.size(); i-- > 0;) static_cast<void>(parts_[i].state->cancel());
    return lost;
  }

  Pool& pool_;
  std::span<Batch::Part> parts_;
  sync::Deadline deadline_;
  FutureState* race_;
  std::optional<sync::Thread> watcher_;
  sync::Latch ended_;
  bool timed_out_ = false;  // Written by the watcher, if there is one.
};

}  // namespace

void Batch::add(Task task) {
  auto* state = task.cell().as<FutureState*>();
  parts_.push_back({std::move(task), state});
}

bool Batch::run(Pool& pool, sync::Deadline deadline, FutureState* race) {
  return Invocation(pool, parts_, deadline, race).run();
}

}  // namespace creel::detail
