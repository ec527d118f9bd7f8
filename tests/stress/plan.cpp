#include "stress/plan.hpp"

#include <algorithm>
#include <chrono>
#include <iostream>
#include <new>
#include <sstream>
#include <system_error>
#include <thread>
#include <vector>

#include "stress/names.hpp"
#include "stress/verdict.hpp"

namespace creel::stress {
namespace {

using namespace std::chrono_literals;

Queue random_queue(Dice& dice) {
  const std::size_t capacity = dice.scale(dice.one_in(4) ? 4096 : 32);
  const std::size_t levels = dice.between(1, 5);
  return dice.pick({Queue::handoff(), Queue::bounded(capacity), Queue::bounded(capacity), Queue::unbounded(),
#ifdef CREEL_WITH_MOODYCAMEL
                    Queue::sharded(),
#endif
                    Queue::priority(levels, dice.pick({capacity, capacity, unlimited, std::size_t{0}}))});
}

Options random_options(Dice& dice, std::size_t most_workers) {
  Options o{.name = "stress"};
  o.max_size = dice.between(1, most_workers);
  o.core_size = dice.between(0, o.max_size);
  o.queue = random_queue(dice);
  o.growth = dice.pick({Growth::queue_first, Growth::threads_first});
  // A worker that wakes to retire would also find a stranded task, so half the pools have none that does.
  o.keep_alive = dice.one_in(2) ? Duration::max() : Duration(std::chrono::microseconds(dice.scale(2000) - 1));
  o.core_timeout = o.keep_alive > 0s && dice.one_in(3);
  o.prestart = dice.one_in(4);
  o.on_saturation =
      dice.pick({Saturation::abort, Saturation::caller_runs, Saturation::discard, Saturation::block,
                 o.queue.capacity() > 0 ? Saturation::discard_oldest : Saturation::block});
  o.idle = dice.pick({Idle::adaptive, Idle::adaptive, Idle::adaptive, Idle::park, Idle::park, Idle::spin});
  o.fair = dice.one_in(4);
  o.timings = dice.one_in(8);
  if (dice.one_in(8)) o.decorate = [](Task task) { return [inner = std::move(task)]() mutable { inner(); }; };
  return o;
}

Faults random_faults(Dice& dice) {
  const auto sometimes = [&dice](std::initializer_list<std::uint32_t> values) {
    return dice.one_in(4) ? dice.pick(values) : 0;
  };
  return {sometimes({2, 8}), sometimes({20, 200}), sometimes({4}),
          dice.one_in(2) ? dice.pick({100U, 1000U}) : 0};
}

}  // namespace

Plan::Plan(std::uint64_t seed, Size size)
    : dice(Dice(seed).next()),
      submitters(dice.scale(4 * size.crowd)),
      most_workers(dice.between(1, 5 * size.crowd)),
      largest_flood(size.flood) {
  options = random_options(dice, most_workers);
  faults = random_faults(dice);
}

std::string describe(const Plan& plan) {
  const Options& o = plan.options;
  std::ostringstream text;
  text << plan.tasks << " tasks from " << plan.submitters << " submitters; sizes " << o.core_size << '/'
       << o.max_size << ", " << name_of(o.queue.kind());
  if (o.queue.capacity() != unlimited) text << " of " << o.queue.capacity();
  text << ", " << o.queue.levels() << " levels, " << name_of(o.growth) << ", " << name_of(o.on_saturation)
       << ", " << name_of(o.idle) << ", keep_alive " << std::chrono::duration<double>(o.keep_alive).count()
       << 's' << (o.core_timeout ? ", core_timeout" : "") << (o.prestart ? ", prestart" : "")
       << (o.fair ? ", fair" : "") << (o.timings ? ", timings" : "") << (o.decorate ? ", decorate" : "")
       << "; odds of failure: thread start " << plan.faults.thread_start << ", allocation "
       << plan.faults.allocation << ", mapping " << plan.faults.mapping << "; signal period "
       << plan.faults.signal_period << "us";
  return text.str();
}

std::unique_ptr<Executor> make_pool(const Plan& plan) {
  Options options = plan.options;
  if (!options.on_exception)
    options.on_exception = [&plan](const std::exception_ptr& error) { check_is_injected(plan, error); };
  constexpr int exposed_attempts = 4;
  for (int attempt = 0;; ++attempt) {
    try {
      const Shelter shelter(attempt >= exposed_attempts);
      return std::make_unique<Executor>(options);
    } catch (...) {
      check_is_injected(plan, std::current_exception());
    }
  }
}

void run_submitters(Plan& plan, const std::function<void(std::size_t, Dice&)>& submitter) {
  std::vector<std::jthread> threads;
  threads.reserve(plan.submitters);
  for (std::size_t number = 0; number < plan.submitters; ++number) {
    threads.emplace_back([&submitter, number, dice = Dice(plan.dice.next())]() mutable {
      const Interruptions interruptions;
      submitter(number, dice);
    });
  }
}

void resize_at_random(Executor& pool, const Plan& plan, Dice& dice) {
  const std::size_t max_size = dice.between(1, plan.most_workers);
  pool.resize(dice.between(0, max_size), max_size);
}

void check_is_injected(const Plan& plan, const std::exception_ptr& error) {
  bool injected = false;
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& known) {
    const auto* rejected = dynamic_cast<const RejectedError*>(&known);
    if (rejected != nullptr) {
      injected = rejected->reason() == RejectedError::Reason::no_thread && plan.faults.shortages();
    } else if (dynamic_cast<const std::bad_alloc*>(&known) != nullptr) {
      injected = plan.faults.allocation + plan.faults.mapping != 0;
    } else if (dynamic_cast<const std::system_error*>(&known) != nullptr) {
      injected = plan.faults.thread_start != 0;
    }
    if (!injected) std::cerr << known.what() << '\n';
  }
  check(injected, "the only errors are those that were injected");
}

void dawdle(Dice& dice) {
  if (dice.one_in(8)) return std::this_thread::sleep_for(std::chrono::microseconds(dice.scale(500)));
  const auto until = std::chrono::steady_clock::now() + std::chrono::nanoseconds(dice.scale(60'000));
  while (std::chrono::steady_clock::now() < until) {
  }
}

}  // namespace creel::stress
