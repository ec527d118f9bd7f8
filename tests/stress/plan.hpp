#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <string>

#include <creel/executor.hpp>

#include "stress/dice.hpp"
#include "stress/faults.hpp"

namespace creel::stress {

/// How large a run's rounds are.
struct Size {
  /// Multiplies the numbers of submitters and workers.
  std::size_t crowd = 1;
  /// The most tasks in one flood.
  std::size_t flood = 100'000;
};

/// One round, as drawn from its seed. A kind of round overrides what it cannot leave to chance.
struct Plan {
  Plan(std::uint64_t seed, Size size);

  Dice dice;
  Options options;
  Faults faults;
  std::size_t submitters;
  /// No max size of the round is above this.
  std::size_t most_workers;
  std::size_t largest_flood;
  std::size_t tasks = 0;
};

[[nodiscard]] std::string describe(const Plan& plan);

/// Makes the plan's pool, trying again after each injected fault.
[[nodiscard]] std::unique_ptr<Executor> make_pool(const Plan& plan);

/// Runs `submitter` on each of the plan's threads at once, given its number and dice of its own, and waits.
void run_submitters(Plan& plan, const std::function<void(std::size_t, Dice&)>& submitter);

/// Gives the pool random sizes, up to `most_workers`.
void resize_at_random(Executor& pool, const Plan& plan, Dice& dice);

/// Fails unless the plan's faults explain the error.
void check_is_injected(const Plan& plan, const std::exception_ptr& error);

/// Waits for a random time: mostly on the CPU and about as long as a worker spins, now and then asleep.
void dawdle(Dice& dice);

}  // namespace creel::stress
