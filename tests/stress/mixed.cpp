#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <new>
#include <stdexcept>
#include <vector>

#include "stress/ledger.hpp"
#include "stress/offer.hpp"
#include "stress/rounds.hpp"

namespace creel::stress {
namespace {

using std::memory_order::relaxed;

/// How often the round does each thing, as odds for each task. 0 is never.
struct Habits {
  explicit Habits(Dice& dice)
      : child(dice.pick({0U, 2U, 8U})),
        get(dice.pick({0U, 1U, 4U, 64U})),
        cancel(dice.pick({0U, 2U, 16U})),
        throwing(dice.pick({0U, 8U, 64U})),
        slow_task(dice.pick({0U, 8U, 128U})),
        slow_submit(dice.pick({0U, 8U, 128U})),
        resize(dice.pick({0U, 0U, 32U, 512U})),
        look(dice.pick({0U, 16U, 256U})) {}

  unsigned child, get, cancel, throwing, slow_task, slow_submit, resize, look;
};

class Mixed final : private Work {
 public:
  explicit Mixed(Plan& plan)
      : plan_(plan), habits_(plan.dice), ledger_(plan.tasks), seats_(plan.most_workers) {
    for (std::size_t& number : shutdowns_) number = plan.dice.between(0, 3 * plan.tasks);
    Options& options = plan.options;
    options.on_exception = [this](const std::exception_ptr& error) { see(error); };
    options.on_terminated = [this] {
      ++terminations_;
      last_stats_ = pool_->stats();
    };
    if (plan.dice.one_in(4)) {
      options.on_thread_start = [this](std::size_t index) {
        check(!seats_.at(index).taken.exchange(true, relaxed), "a worker's index is unique");
      };
      options.on_thread_stop = [this](std::size_t index) {
        check(seats_.at(index).taken.exchange(false, relaxed), "a worker stops once");
      };
    }
  }

  std::uint64_t play() {
    std::unique_ptr<Executor> pool = make_pool(plan_);
    pool_ = pool.get();
    {
      const Watch watch(*pool_);
      run_submitters(plan_, [this](std::size_t /*number*/, Dice& dice) { keep_submitting(dice); });
      if (plan_.dice.one_in(2)) check_at_rest();
      if (closing_ || plan_.dice.one_in(2)) terminate();
    }
    pool.reset();
    check(terminations_ == 1, "on_terminated is called once");
    for (const Seat& seat : seats_) check(!seat.taken, "every worker that started has stopped");
    ledger_.audit(plan_.options.on_saturation, last_stats_);
    return last_stats_.accepted;
  }

  /// The custom saturation handler: it runs the task or drops it.
  static void handle(Task&& task, Executor& /*pool*/) {
    Entry& entry = *Scene::innermost()->entry;
    entry.mark(Mark::handled);
    const Scene scene(Scene::Kind::handler);
    Task own = std::move(task);
    if (entry.seed % 2 == 0) own();
  }

 private:
  struct Seat {
    std::atomic<bool> taken{false};
    /// Plain, so that ThreadSanitizer reports two workers with one index.
    std::uint64_t tasks = 0;
  };

  void keep_submitting(Dice& dice) {
    for (int late = 0; late < 8; late += pool_->state() != State::running ? 1 : 0) {
      const Entry* entry = submit_one(dice);
      if (entry == nullptr) return;
      if (dice.one_in(habits_.slow_submit)) dawdle(dice);
      if (dice.one_in(habits_.look)) look(*entry, dice);
    }
  }

  // Null once the ledger is full.
  Entry* submit_one(Dice& dice) {
    Entry* entry = ledger_.open();
    if (entry == nullptr) return nullptr;
    entry->seed = dice.next();
    submit(*entry, dice);
    if (entry->future.valid()) use_future(*entry, dice);

    if (dice.one_in(habits_.cancel)) ledger_.recent(*entry, dice).cancel();
    if (dice.one_in(habits_.resize)) resize_at_random(*pool_, plan_, dice);
    if (std::ranges::count(shutdowns_, ledger_.number_of(*entry)) != 0) shut_down(dice);
    return entry;
  }

  void submit(Entry& entry, Dice& dice) {
    try {
      if (!offer(*pool_, plan_.options.queue.levels(), *this, entry, dice)) entry.mark(Mark::refused);
    } catch (const RejectedError& error) {
      entry.mark(Mark::refused);
      if (error.reason() == RejectedError::Reason::shut_down) {
        check(closing_.load(relaxed), "a pool that nobody has shut down takes its tasks' children");
      } else if (error.reason() == RejectedError::Reason::saturated) {
        check(plan_.options.on_saturation == Saturation::abort && plan_.options.queue.capacity() != unlimited,
              "only a bounded pool with abort throws for saturation");
      } else {
        check_is_injected(plan_, std::current_exception());
      }
    } catch (const MoveError&) {
      entry.mark(Mark::unbuilt);
    } catch (...) {
      entry.mark(Mark::unbuilt);
      check_is_injected(plan_, std::current_exception());
    }
  }

  void use_future(Entry& entry, Dice& dice) const {
    if (dice.one_in(4)) {
      entry.future = {};
      return;
    }
    entry.shares_future.store(true, std::memory_order_release);
    if (!dice.one_in(habits_.get)) return;
    if (dice.one_in(8)) entry.future.wait_for(std::chrono::microseconds(dice.scale(100)));
    entry.collect();
  }

  std::uint64_t perform(Entry& entry) override {
    const Scene* outer = Scene::innermost();
    // An exception from a task that the round itself calls is no business of the pool's.
    const bool may_throw =
        outer == nullptr || outer->kind == Scene::Kind::task || outer->kind == Scene::Kind::submit;
    const Scene scene(Scene::Kind::task);
    if (const auto index = this_task::worker_index()) ++seats_.at(*index).tasks;
    Dice dice(entry.seed);
    if (dice.one_in(habits_.slow_task)) linger(dice);
    for (int children = 0; children < 2 && dice.one_in(habits_.child) && !dice.one_in(8); ++children)
      submit_one(dice);
    if (may_throw && dice.one_in(habits_.throwing)) {
      entry.mark(Mark::threw);
      throw TaskError{&entry};
    }
    return entry.result = dice.next();
  }

  void linger(Dice& dice) const try {
    dice.one_in(8) ? static_cast<void>(this_task::sleep_for(std::chrono::microseconds(dice.scale(200))))
                   : dawdle(dice);
  } catch (const std::bad_alloc&) {
    check_is_injected(plan_, std::current_exception());
  }

  void see(const std::exception_ptr& error) const {
    try {
      std::rethrow_exception(error);
    } catch (const TaskError& thrown) {
      thrown.entry->mark(Mark::error_seen);
    } catch (...) {
      check_is_injected(plan_, error);
    }
  }

  // What a submitter may rely on while everything is in motion.
  void look(const Entry& last, Dice& dice) const {
    const Stats stats = pool_->stats();
    check(stats.largest_pool_size <= plan_.most_workers, "a pool never grows beyond its max size");
    check(stats.accepted <= plan_.tasks, "the stats count no task that does not exist");
    check(pool_->stats().completed >= stats.completed, "completed never falls");
    const Duration limit =
        dice.one_in(4) ? Duration::max() : Duration(std::chrono::microseconds(dice.scale(200)));
    if (!pool_->wait_idle_for(limit) || pool_->state() >= State::stop) return;
    last.require(last.shares_future ? last.future.ready() : last.has(Mark::destroyed),
                 "wait_idle returns after every earlier task");
  }

  void shut_down(Dice& dice) {
    closing_.store(true, relaxed);
    if (dice.one_in(2)) return pool_->shutdown();
    try {
      std::vector<Task> unrun = pool_->shutdown_now();
      const Scene scene(Scene::Kind::hand_back);
      // Nothing may wait here for a later one of these, and a task that is run now cannot: it has no
      // children.
      for (Task& task : unrun) dice.one_in(2) ? task() : static_cast<void>(task = Task());
    } catch (const std::bad_alloc&) {
      check_is_injected(plan_, std::current_exception());
    }
  }

  void check_at_rest() const {
    pool_->wait_idle();
    const Stats stats = pool_->stats();
    check(stats.active == 0 && stats.queued == 0 && stats.accepted == stats.completed + stats.dropped,
          "the stats of an idle pool balance");
  }

  void terminate() {
    {
      const Shelter exposed(false);
      if (!closing_ || plan_.dice.one_in(4)) shut_down(plan_.dice);
    }
    // The task that set `closing_` is about to shut the pool down, if it has not yet.
    check(pool_->await_termination(), "an untimed await_termination returns true");
    last_stats_ = pool_->stats();
  }

  Plan& plan_;
  const Habits habits_;
  Ledger ledger_;
  std::vector<Seat> seats_;
  /// Whoever submits the task with one of these numbers then shuts the pool down.
  std::array<std::size_t, 2> shutdowns_{};
  std::atomic<bool> closing_{false};
  Executor* pool_ = nullptr;
  int terminations_ = 0;
  Stats last_stats_;
};

void adjust_mixed(Plan& plan) {
  plan.tasks = plan.dice.scale(8000);
  if (plan.dice.one_in(6)) plan.options.on_saturation = Mixed::handle;
}

}  // namespace

const Round mixed{"mixed", adjust_mixed, [](Plan& plan) { return Mixed(plan).play(); }};

}  // namespace creel::stress
