#include <algorithm>
#include <vector>

#include "stress/rounds.hpp"
#include "stress/verdict.hpp"

namespace creel::stress {
namespace {

std::size_t room_of(const Options& options) {
  return options.max_size + std::min<std::size_t>(options.queue.capacity(), 64);
}

void adjust_relay(Plan& plan) {
  plan.tasks = plan.dice.scale(2000);
  plan.options.on_saturation = Saturation::abort;
  plan.submitters = std::min(plan.submitters, room_of(plan.options));
  plan.faults = {.signal_period = plan.faults.signal_period};
}

// Each submitter gets its oldest future and at once submits again, so the pool is as full as it may be.
std::uint64_t play_relay(Plan& plan) {
  const std::size_t window = room_of(plan.options) / plan.submitters;
  const std::uint64_t slow = plan.dice.pick({0U, 2U, 32U});
  const std::unique_ptr<Executor> pool = make_pool(plan);
  const Watch watch(*pool);
  run_submitters(plan, [&](std::size_t /*number*/, Dice& dice) {
    std::vector<Future<std::size_t>> futures(window);
    for (std::size_t i = 0; i <= plan.tasks / plan.submitters; ++i) {
      Future<std::size_t>& future = futures[i % window];
      if (i >= window) check(future.get() == i - window, "a future has its own task's value");
      if (dice.one_in(slow)) dawdle(dice);
      auto next =
          pool->try_submit(Priority(dice.between(0, plan.options.queue.levels() - 1)), [i] { return i; });
      check(next.has_value(), "a pool with room rejects nothing");
      future = std::move(*next);
    }
  });
  return pool->stats().accepted;
}

}  // namespace

const Round relay{"relay", adjust_relay, play_relay};

}  // namespace creel::stress
