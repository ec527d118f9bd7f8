#include <algorithm>
#include <condition_variable>
#include <cstddef>
#include <mutex>

#include "stress/rounds.hpp"
#include "stress/verdict.hpp"

namespace creel::stress {
namespace {

/// std::barrier spins and yields before it sleeps, which would blur the timing that the round is after.
class Barrier {
 public:
  explicit Barrier(std::size_t parties) : parties_(parties) {}

  void arrive_and_wait() {
    std::unique_lock lock(mutex_);
    const std::size_t meeting = arrivals_++ / parties_;
    if (arrivals_ % parties_ == 0) all_here_.notify_all();
    all_here_.wait(lock, [&] { return arrivals_ / parties_ > meeting; });
  }

 private:
  const std::size_t parties_;
  std::mutex mutex_;
  std::condition_variable all_here_;
  std::size_t arrivals_ = 0;
};

// How many tasks the pool promises to run at once.
std::size_t guests_of(const Options& options) {
  const bool grows = options.growth == Growth::threads_first || options.queue.capacity() == 0;
  return grows ? options.max_size : std::max<std::size_t>(options.core_size, 1);
}

void adjust_meeting(Plan& plan) {
  plan.tasks = plan.dice.scale(600);
  plan.options.on_saturation = Saturation::block;
  plan.submitters = std::min(plan.submitters, guests_of(plan.options));
  plan.faults = {.signal_period = plan.faults.signal_period};
}

// The submitters wait at the barrier too, so no later submit comes to the help of a stranded task: the round
// hangs.
std::uint64_t play_meeting(Plan& plan) {
  const std::size_t guests = guests_of(plan.options);
  const std::uint64_t slow = plan.dice.pick({0U, 1U, 4U});
  Barrier barrier(guests + plan.submitters);
  const std::unique_ptr<Executor> pool = make_pool(plan);
  const Watch watch(*pool);
  run_submitters(plan, [&](std::size_t number, Dice& dice) {
    for (std::size_t meetings = 0; meetings <= plan.tasks / guests; ++meetings) {
      for (std::size_t guest = number; guest < guests; guest += plan.submitters) {
        if (dice.one_in(slow)) dawdle(dice);
        pool->execute(Priority(dice.between(0, plan.options.queue.levels() - 1)),
                      [&barrier] { barrier.arrive_and_wait(); });
      }
      barrier.arrive_and_wait();
    }
  });
  return pool->stats().accepted;
}

}  // namespace

const Round meeting{"meeting", adjust_meeting, play_meeting};

}  // namespace creel::stress
