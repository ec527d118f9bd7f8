#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <memory>
#include <vector>

#include <creel/drain.hpp>
#include <creel/scheduler.hpp>
#include <creel/serial_executor.hpp>
#include <creel/then.hpp>

#include "stress/ledger.hpp"
#include "stress/rounds.hpp"

namespace creel::stress {
namespace {

using Clock = std::chrono::steady_clock;
using std::memory_order::relaxed;

class Services {
 public:
  explicit Services(Plan& plan)
      : plan_(plan),
        ledger_(plan.tasks),
        strand_capacity_(plan.dice.pick({unlimited, unlimited, plan.dice.scale(64)})),
        cancel_odds_(plan.dice.pick({0U, 2U, 16U})),
        get_odds_(plan.dice.pick({0U, 1U, 16U})),
        slow_odds_(plan.dice.pick({0U, 8U, 128U})),
        shutdown_at_(plan.dice.between(0, 3 * plan.tasks)) {
    plan.options.on_exception = [this](const std::exception_ptr& error) { explain(error); };
    for (auto& pool : pools_) pool = make_pool(plan);
    for (std::size_t i = 0; i < strands_.size(); ++i) {
      strands_[i].executor = std::make_unique<SerialExecutor>(*pools_[i], strand_capacity_);
      strands_[i].last_from.resize(plan.submitters);
    }
    scheduler_ = std::make_unique<Scheduler>(*pools_[0]);
  }

  std::uint64_t play() {
    {
      const Watch watch(*pools_[0]);
      run_submitters(plan_, [this](std::size_t submitter, Dice& dice) {
        while (Entry* entry = ledger_.open()) take_turn(*entry, submitter, dice);
      });
    }
    wind_up();
    std::uint64_t ran = 0;
    for (const Entry& entry : ledger_.close()) {
      entry.require(!entry.has(Mark::caller_ran), "work that follows never runs inside the call");
      const bool excused = entry.has(Mark::cancelled) ||
                           (entry.has(Mark::refused) && !entry.has(Mark::collected)) || closing_ ||
                           plan_.faults.shortages();
      entry.require(entry.has(Mark::ran) || excused, "work that follows is never dropped");
      ran += entry.has(Mark::ran) ? 1U : 0U;
    }
    return ran;
  }

 private:
  struct Strand {
    std::unique_ptr<SerialExecutor> executor;
    std::atomic<bool> busy{false};
    /// For each submitter, its last task that ran. Plain, since each task sees what the earlier ones did.
    std::vector<const Entry*> last_from;
  };

  void take_turn(Entry& entry, std::size_t submitter, Dice& dice) {
    entry.seed = dice.next();
    try {
      const Scene scene(Scene::Kind::submit, &entry);
      Token token(entry);
      switch (dice.between(0, 2)) {
        case 0:
          to_strand(entry, std::move(token), submitter, dice);
          break;
        case 1:
          to_scheduler(entry, std::move(token), dice);
          break;
        default:
          to_continuation(entry, std::move(token), dice);
      }
    } catch (...) {
      entry.mark(Mark::refused);
      explain(std::current_exception());
    }
    if (entry.future.valid()) entry.shares_future.store(true, std::memory_order_release);
    if (entry.future.valid() && dice.one_in(get_odds_)) entry.collect();
    if (dice.one_in(cancel_odds_)) ledger_.recent(entry, dice).cancel();
    if (dice.one_in(slow_odds_)) dawdle(dice);
    if (ledger_.number_of(entry) == shutdown_at_) shut_down(dice);
  }

  void to_strand(Entry& entry, Token token, std::size_t submitter, Dice& dice) {
    Strand& strand = strands_[dice.between(0, strands_.size() - 1)];
    auto task = [this, &strand, submitter, own = std::move(token)] {
      Entry& running = own.run();
      check(!strand.busy.exchange(true, relaxed), "a strand runs one task at a time");
      const Entry* before = std::exchange(strand.last_from[submitter], &running);
      check(before == nullptr || before < &running, "a strand runs its tasks in order");
      const std::uint64_t result = perform(running);
      strand.busy.store(false, relaxed);
      return result;
    };
    if (dice.one_in(2)) return strand.executor->execute(std::move(task));
    entry.future = strand.executor->submit(std::move(task));
  }

  void to_scheduler(Entry& entry, Token token, Dice& dice) {
    const std::chrono::microseconds delay(dice.scale(1000) - 1);
    entry.future =
        scheduler_->submit_after(delay, [this, due = Clock::now() + delay, own = std::move(token)] {
          check(Clock::now() >= due, "a delayed task does not run early");
          return perform(own.run());
        });
  }

  // The first link meets the pool's policy, so it may be evicted. The others pass between the pools.
  void to_continuation(Entry& entry, Token token, Dice& dice) {
    Future<int> source = any_pool(dice).submit([] { return 0; });
    for (std::uint64_t links = dice.between(0, 2); links > 0; --links)
      source = std::move(source).then(any_pool(dice), [](int value) { return value + 1; });
    entry.future =
        std::move(source).on_complete(any_pool(dice), [this, own = std::move(token)](Future<int> done) {
          check(done.ready(), "a continuation runs after its source");
          try {
            done.get();
          } catch (const CancelledError&) {
            check(closing_.load(relaxed) || cancel_odds_ != 0 ||
                      plan_.options.on_saturation == Saturation::discard ||
                      plan_.options.on_saturation == Saturation::discard_oldest,
                  "only a policy drops a task");
          } catch (...) {
            explain(std::current_exception());
          }
          return perform(own.run());
        });
  }

  Executor& any_pool(Dice& dice) const { return *pools_[dice.between(0, pools_.size() - 1)]; }

  std::uint64_t perform(Entry& entry) const {
    Dice dice(entry.seed);
    if (dice.one_in(slow_odds_)) dawdle(dice);
    return entry.result = dice.next();
  }

  void explain(const std::exception_ptr& error) const {
    try {
      std::rethrow_exception(error);
    } catch (const RejectedError& rejected) {
      if (rejected.reason() == RejectedError::Reason::no_thread) return check_is_injected(plan_, error);
      const bool may_be_full =
          strand_capacity_ != unlimited || plan_.options.on_saturation == Saturation::abort;
      check(rejected.reason() == RejectedError::Reason::saturated ? may_be_full : closing_.load(relaxed),
            "a rejection has a cause");
    } catch (...) {
      check_is_injected(plan_, error);
    }
  }

  void shut_down(Dice& dice) {
    const Shelter shelter;
    closing_.store(true, relaxed);
    Executor& pool = any_pool(dice);
    if (dice.one_in(2)) return pool.shutdown();
    for (Task& task : pool.shutdown_now()) dice.one_in(2) ? task() : static_cast<void>(task = Task());
  }

  // Either in good order, after which nothing may be missing, or in any order while work is under way.
  void wind_up() {
    if (plan_.dice.one_in(2)) {
      while (scheduler_->pending() != 0) dawdle(plan_.dice);
      scheduler_.reset();
      check(drain(Duration::max(), *pools_[0], *pools_[1]), "drain without a limit succeeds");
    } else {
      closing_.store(true, relaxed);
    }
    if (plan_.dice.one_in(2)) scheduler_.reset();
    for (Strand& strand : strands_) {
      if (plan_.dice.one_in(2)) strand.executor.reset();
    }
    for (auto& pool : pools_) pool.reset();
    scheduler_.reset();
  }

  Plan& plan_;
  Ledger ledger_;
  const std::size_t strand_capacity_;
  const unsigned cancel_odds_;
  const unsigned get_odds_;
  const unsigned slow_odds_;
  /// Whoever submits the task with this number then shuts a pool down.
  const std::size_t shutdown_at_;
  std::atomic<bool> closing_{false};
  std::array<std::unique_ptr<Executor>, 2> pools_;
  std::array<Strand, 2> strands_;
  std::unique_ptr<Scheduler> scheduler_;
};

void adjust_services(Plan& plan) { plan.tasks = plan.dice.scale(3000); }

}  // namespace

const Round services{"services", adjust_services, [](Plan& plan) { return Services(plan).play(); }};

}  // namespace creel::stress
