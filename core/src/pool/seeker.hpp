#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include <creel/detail/task_cell.hpp>
#include <creel/sync/deadline.hpp>

#include "core/src/pool/crew.hpp"
#include "core/src/pool/pace.hpp"
#include "core/src/pool/shared.hpp"
#include "core/src/pool/store.hpp"
#include "queues/src/sync/spin.hpp"

namespace creel::detail {

/// How one worker gets its next task: it pops, searches, sleeps, and in the end retires.
template <queues::Backend Queue>
class Seeker {
 public:
  Seeker(Shared& shared, StoreOf<Queue>& store, Crew& crew, Ledger::Tally& tally, std::size_t index)
      : shared_(shared),
        store_(store),
        queue_(store.queue()),
        cursor_(queue_),
        crew_(crew),
        tally_(tally),
        index_(index) {}

  /// False once the worker has retired.
  [[nodiscard, gnu::always_inline]] bool next(TaskCell& task) noexcept {
    if (searching_ || !shared_.ctl().calm() || !queue_.try_pop(cursor_, task)) [[unlikely]]
      return seek(task);
    lead_.took_one();
    // The pop has ordered the last task's count before this look.
    if (shared_.room.armed()) [[unlikely]]
      offer_room();
    return true;
  }

  /// Becomes the searcher now if `next` is about to. None of the user's code may run until `stop_searching`.
  void search_early() noexcept { searching_ = !queue_.looks_ready(cursor_) && shared_.idle.start_search(); }

  /// Passes on the watch over the queue, if this worker has it.
  void stop_searching() noexcept {
    if (!std::exchange(searching_, false)) return;
    shared_.idle.stop_search();
    if (shared_.idle.has_sleepers() && queue_.probe() != queues::Probe::empty) shared_.idle.notify();
  }

 private:
  enum class [[nodiscard]] Rest { woken, look_closely, retired };

  [[gnu::noinline]] void offer_room() noexcept {
    if (queue_.size() <= shared_.wake_at_size.load(sync::relaxed)) shared_.room.signal();
  }

  [[gnu::noinline]] bool seek(TaskCell& task) noexcept {
    tally_.flush();
    store_.announce_progress();
    searching_ = searching_ || shared_.idle.start_search();
    lead_.caught_up(queue_, spins());
    expiry_.reset();
    naps_ = Naps();
    for (Rest rest = Rest::woken; rest != Rest::retired;) {
      if (const Ctl ctl = shared_.ctl(); !ctl.calm()) {
        rest = obey(ctl);
      } else if (rest == Rest::woken ? search(task, ctl) : queue_.pop(cursor_, task)) {
        stop_searching();
        return true;
      } else {
        rest = sleep();
      }
    }
    stop_searching();
    return false;
  }

  Rest obey(Ctl ctl) noexcept {
    if (!ctl.draining()) return crew_.retire(Crew::Reason::excess) ? Rest::retired : Rest::look_closely;
    shared_.changed.await([this] { return !shared_.ctl().draining(); });
    return Rest::look_closely;
  }

  [[nodiscard]] bool spins() const noexcept { return searching_ && shared_.may_spin && spinner_.pays(); }

  // Spins, if that is this worker's part, for as long as the ctl word stays as it is.
  bool search(TaskCell& task, Ctl ctl) noexcept {
    bool found = queue_.try_pop(cursor_, task);
    if (found || !searching_ || !ctl.running()) return found;
    const auto done = [&] { return shared_.ctl() != ctl || (found = queue_.try_pop(cursor_, task)); };
    if (shared_.options.idle != Idle::spin) return spins() && spinner_.spin(done) && found;
    while (!sync::Spinner::poll(done, sync::Deadline::after(sync::Spinner::longest)) &&
           !retirement(ctl).passed()) {
      if (queue_.pop(cursor_, task)) return true;
      queue_.rest(cursor_);
    }
    return found;
  }

  // When this worker may retire, counted from the first time that it asked since its last task.
  sync::Deadline retirement(Ctl ctl) noexcept {
    if (!expiry_) expiry_ = sync::Deadline::after(shared_.options.keep_alive);
    return ctl.workers() > ctl.core_size() || shared_.options.core_timeout ? *expiry_
                                                                           : sync::Deadline::never();
  }

  Rest sleep() noexcept {
    if (std::exchange(restless_, false) && !searching_ && stand_by()) return Rest::look_closely;
    const sync::Deadline tidy_at = queue_.rest(cursor_);
    const bool keeps_spinning = searching_ && shared_.options.idle == Idle::spin;
    shared_.idle.lie_down(index_);
    if (std::exchange(searching_, false)) shared_.idle.give_up_search();

    const Ctl ctl = shared_.ctl();
    const queues::Probe probe = look(ctl);
    const sync::Deadline retire_at = retirement(ctl);
    const bool leaves =
        probe == queues::Probe::empty && (!ctl.running() || (retire_at.passed() && !refused_));
    bool woken = false;
    if (!leaves && probe != queues::Probe::ready && ctl.calm()) {
      const bool naps = probe == queues::Probe::pending || retire_at.passed();
      woken = keeps_spinning || doze(std::min(tidy_at, naps ? naps_.next() : retire_at));
    }
    searching_ = shared_.idle.get_up(index_);

    if (leaves && crew_.retire(ctl.running() ? Crew::Reason::idle : Crew::Reason::shutdown))
      return Rest::retired;
    refused_ = leaves;
    while (woken && searching_ && in_the_way() && stand_by()) {
    }
    return woken ? Rest::woken : Rest::look_closely;
  }

  // Every CPU has a worker that is awake, and they get through tasks at a great rate.
  bool in_the_way() noexcept {
    const Ctl ctl = shared_.ctl();
    return ctl.running() && ctl.workers() > shared_.cpus + shared_.idle.lying_roughly() &&
           shared_.flow.torrential(queue_.pushed() - queue_.size());
  }

  bool stand_by() noexcept {
    if (!shared_.idle.stand_by(index_)) return false;
    if (std::exchange(searching_, false)) shared_.idle.stop_search();
    static_cast<void>(shared_.idle.sleep(index_, sync::Deadline::after(stand_by_time)));
    searching_ = shared_.idle.get_up(index_);
    return true;
  }

  // While there is a searcher the queue is its care, and the submitters' line is left alone.
  queues::Probe look(Ctl ctl) noexcept {
    if (!ctl.running() || !shared_.idle.has_searcher()) return queue_.probe();
    return queue_.looks_ready(cursor_) ? queues::Probe::ready : queues::Probe::empty;
  }

  bool doze(sync::Deadline deadline) noexcept {
    const sync::Time since = sync::now();
    const std::optional<std::uint32_t> waker_cpu = shared_.idle.sleep(index_, deadline);
    if (waker_cpu) spinner_.slept(since, *waker_cpu);
    restless_ = waker_cpu && sync::now() - since < restless_sleep;
    return waker_cpu.has_value();
  }

  Shared& shared_;
  StoreOf<Queue>& store_;
  Queue& queue_;
  typename Queue::Cursor cursor_;
  Crew& crew_;
  Ledger::Tally& tally_;
  std::size_t index_;
  sync::Spinner spinner_;
  std::optional<sync::Deadline> expiry_;
  Lead lead_;
  Naps naps_;
  bool restless_ = false;
  bool searching_ = false;
  bool refused_ = false;  // The last attempt to retire met a submit, so nap before the next.
};

}  // namespace creel::detail
