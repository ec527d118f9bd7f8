#include <algorithm>
#include <vector>

#include "stress/rounds.hpp"
#include "stress/verdict.hpp"

namespace creel::stress {
namespace {

/// Twice what a level of a queue maps at a time, and a sixteenth of what a million tasks would fill.
constexpr std::size_t mapping_allowance = std::size_t{4} << 20;

/// Counts its run in a byte of its own. The count is plain: an atomic one would be a fence between tasks.
struct Tick {
  void operator()() const {
    check(!in_order || *(runs - 1) == 1, "a lone worker runs a submitter's tasks in order");
    ++*runs;
  }

  std::uint8_t* runs;
  bool in_order;
};

void adjust_flood(Plan& plan) {
  plan.tasks = plan.dice.between(1, plan.largest_flood);
  plan.options.on_saturation = plan.dice.pick({Saturation::block, Saturation::caller_runs});
  // A thread switch for each task would take most of the run's time.
  const bool shallow = plan.options.queue.capacity() < 64 || plan.options.fair;
  if (shallow || plan.options.decorate) plan.tasks = plan.tasks / 128 + 1;
  if (plan.options.on_saturation == Saturation::block && plan.options.queue.capacity() < 256)
    plan.tasks = plan.tasks / 4 + 1;
}

void submit_until_taken(Executor& pool, const Plan& plan, Priority priority, Tick tick) {
  for (;;) {
    try {
      return pool.execute(priority, tick);
    } catch (...) {
      check_is_injected(plan, std::current_exception());
    }
  }
}

std::uint64_t play_flood(Plan& plan) {
  const std::size_t each = plan.tasks / plan.submitters + 1;
  const std::size_t resize_every = plan.dice.one_in(3) ? each / 16 + 1 : unlimited;
  const bool lone_worker = (resize_every == unlimited ? plan.options.max_size : plan.most_workers) == 1;
  const bool in_order = lone_worker && plan.options.on_saturation == Saturation::block;
  std::vector<std::uint8_t> runs(each * plan.submitters);

  const std::unique_ptr<Executor> pool = make_pool(plan);
  const Watch watch(*pool);
  run_submitters(plan, [&](std::size_t number, Dice& dice) {
    const Priority priority(dice.between(0, plan.options.queue.levels() - 1));
    for (std::size_t i = 0, next_resize = resize_every; i < each; ++i) {
      submit_until_taken(*pool, plan, priority, Tick{&runs[number * each + i], in_order && i > 0});
      if (i != next_resize) continue;
      resize_at_random(*pool, plan, dice);
      next_resize += resize_every;
    }
  });
  pool->wait_idle();

  check(std::ranges::all_of(runs, [](std::uint8_t count) { return count == 1; }), "every task runs once");
  const Stats stats = pool->stats();
  check(stats.accepted == stats.completed && stats.completed + stats.caller_ran == runs.size(),
        "the stats count every task once");
  const Queue queue = plan.options.queue;
  check(queue.capacity() == unlimited || usage().mapped_bytes <= (queue.levels() + 4) * mapping_allowance,
        "a bounded queue reuses its memory");
  return stats.accepted;
}

}  // namespace

const Round flood{"flood", adjust_flood, play_flood};

}  // namespace creel::stress
