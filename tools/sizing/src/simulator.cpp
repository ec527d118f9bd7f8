#include <creel/sizing/simulator.hpp>

#include <algorithm>
#include <deque>
#include <stdexcept>
#include <utility>
#include <vector>

#include <creel/admission.hpp>

#include "contention.hpp"
#include "timeline.hpp"

namespace creel::sizing {
namespace {

struct Submission {
  const Job* job;
  Duration time;
};

// The life of a task: its thread wakes and waits for a CPU, computes, blocks, wakes and waits again, and
// finishes. An event is the start of one step.
enum class Step : char { wake, compute, block, resume, finish };
enum class Runner : char { worker, submitter };

struct Event {
  Submission task;
  Step step;
  Runner runner;
};

class Simulation {
 public:
  Simulation(const Options& resolved, const Machine& machine, Duration mean_cpu)
      : options_(resolved), machine_(machine), contention_(machine, mean_cpu), timeline_(machine.cpus) {
    if (options_.prestart) idle_prestarted_ = workers_ = outcome_.largest_pool_size = options_.core_size;
  }

  Outcome run(Load load, const Arrivals& arrivals) && {
    waits_.reserve(load.size());
    latencies_.reserve(load.size());
    Duration held_up{};
    for (const Job& job : load) {
      const Duration time = std::max(job.arrival / arrivals.speed + held_up, timeline_.now());
      while (timeline_.next_time() <= time) perform(timeline_.take_next());
      timeline_.advance_to(time);
      retire_idle_workers();
      if (arrivals.before_submit) arrivals.before_submit(time, stats());
      submit({&job, time});
      while (arrivals.closed_loop && (running_submitters_ > 0 || !blocked_.empty()))
        perform(timeline_.take_next());
      held_up += timeline_.now() - time;
    }
    while (!timeline_.empty()) perform(timeline_.take_next());
    outcome_.wait = summarise(std::move(waits_));
    outcome_.latency = summarise(std::move(latencies_));
    return outcome_;
  }

 private:
  [[nodiscard]] std::size_t active() const { return workers_ - idle_since_.size() - idle_prestarted_; }

  [[nodiscard]] Stats stats() const {
    return {.core_size = options_.core_size,
            .max_size = options_.max_size,
            .pool_size = workers_,
            .largest_pool_size = outcome_.largest_pool_size,
            .active = active(),
            .queued = queue_.size(),
            .accepted = outcome_.accepted,
            .completed = outcome_.accepted - outcome_.dropped - active() - queue_.size(),
            .dropped = outcome_.dropped,
            .caller_ran = outcome_.caller_ran,
            .rejected = outcome_.rejected};
  }

  void submit(const Submission& task) {
    if (try_admit(task)) return;
    if (options_.on_saturation == Saturation::block) {
      blocked_.push_back(task);
    } else if (options_.on_saturation == Saturation::caller_runs) {
      ++outcome_.caller_ran;
      ++running_submitters_;
      timeline_.after_delay({}, {task, Step::compute, Runner::submitter});
    } else if (options_.on_saturation == Saturation::discard_oldest && !queue_.empty()) {
      queue_.pop_front();
      queue_.push_back(task);
      ++outcome_.dropped;
      ++outcome_.accepted;
    } else {
      ++outcome_.rejected;
    }
  }

  bool try_admit(const Submission& task) {
    const Admission admission = admit({.workers = workers_,
                                       .outstanding = active() + queue_.size(),
                                       .core_size = options_.core_size,
                                       .max_size = options_.max_size,
                                       .capacity = options_.queue.capacity(),
                                       .growth = options_.growth});
    if (admission == Admission::saturated) return false;
    ++outcome_.accepted;
    if (admission == Admission::start_worker) {
      outcome_.largest_pool_size = std::max(outcome_.largest_pool_size, ++workers_);
      timeline_.after_delay(machine_.thread_start, {task, Step::wake, Runner::worker});
    } else if (take_idle_worker()) {
      timeline_.after_delay(machine_.wake_up, {task, Step::wake, Runner::worker});
    } else {
      queue_.push_back(task);
    }
    return true;
  }

  // The most recently idle worker goes first, so that the surplus can retire.
  bool take_idle_worker() {
    if (active() == workers_) return false;
    if (idle_since_.empty()) {
      --idle_prestarted_;
    } else {
      idle_since_.pop_back();
    }
    return true;
  }

  // Only a submit can tell how many workers there are, so they retire just before one.
  void retire_idle_workers() {
    const std::size_t floor = options_.core_timeout ? 0 : options_.core_size;
    const Duration expired = timeline_.now() - options_.keep_alive;
    if (options_.core_timeout && expired >= Duration::zero()) workers_ -= std::exchange(idle_prestarted_, 0);
    while (workers_ > floor && !idle_since_.empty() && idle_since_.front() <= expired) {
      idle_since_.pop_front();
      --workers_;
    }
  }

  // Takes the task through its steps until one of them takes time.
  void perform(const Event& event) {
    const auto& [task, step, runner] = event;
    const Job& job = *task.job;
    const std::size_t rivals = timeline_.runnable();
    const Duration turn = contention_.wait_for_turn(rivals);
    constexpr Duration none{};
    // If waking takes time, the submitter still has its CPU when the kernel picks one for the worker.
    const std::size_t waker = step == Step::wake && machine_.wake_up > none ? 1 : 0;
    switch (step) {
      case Step::wake:
        if (turn > none) return timeline_.after_delay(turn, {task, Step::compute, runner});
        [[fallthrough]];
      case Step::compute:
        waits_.push_back(timeline_.now() - task.time);
        if (const Duration cpu = job.cpu + contention_.lost_to_imbalance(rivals + waker, job.cpu);
            cpu > none) {
          return timeline_.after_computing(cpu, {task, Step::block, runner});
        }
        [[fallthrough]];
      case Step::block:
        if (job.blocked == none) break;
        return timeline_.after_delay(job.blocked + machine_.wake_up, {task, Step::resume, runner});
      case Step::resume:
        if (turn > none) return timeline_.after_delay(turn, {task, Step::finish, runner});
        break;
      case Step::finish:
        break;
    }
    latencies_.push_back(timeline_.now() - task.time);
    if (runner == Runner::worker) {
      free_worker();
    } else {
      --running_submitters_;
    }
  }

  void free_worker() {
    if (queue_.empty()) {
      idle_since_.push_back(timeline_.now());
    } else {
      timeline_.after_delay({}, {queue_.front(), Step::compute, Runner::worker});
      queue_.pop_front();
    }
    if (!blocked_.empty() && try_admit(blocked_.front())) blocked_.pop_front();
  }

  const Options& options_;
  const Machine& machine_;
  Contention contention_;
  Timeline<Event> timeline_;

  std::size_t workers_ = 0;
  std::size_t idle_prestarted_ = 0;  // idle since time 0; a count, since core_size may be huge
  std::deque<Duration> idle_since_;  // the other idle workers, the longest idle first
  std::deque<Submission> queue_;
  std::deque<Submission> blocked_;
  std::size_t running_submitters_ = 0;

  Outcome outcome_;
  std::vector<Duration> waits_;
  std::vector<Duration> latencies_;
};

}  // namespace

void check(const Machine& machine) {
  if (machine.cpus == 0) throw std::invalid_argument("cpus is 0; it must be at least 1");
  for (const Duration cost : {machine.thread_start, machine.wake_up, machine.time_slice}) {
    if (!in_range(cost))
      throw std::invalid_argument("thread start, wake-up and time slice must be from 0 to 285 years");
  }
}

Options resolve(Options options, const Machine& machine) {
  check(machine);
  if (options.core_size == automatic) options.core_size = std::min(machine.cpus, options.max_size);
  return creel::resolve(std::move(options));
}

Outcome simulate(Load load, const Options& options, const Machine& machine, const Arrivals& arrivals) {
  check(load);
  if (!(arrivals.speed > 0) || !in_range(load.back().arrival / arrivals.speed)) {
    throw std::invalid_argument("speed must be above 0, and keep the load within 285 years");
  }
  return Simulation(resolve(options, machine), machine, demand_of(load).cpu / load.size())
      .run(load, arrivals);
}

}  // namespace creel::sizing
