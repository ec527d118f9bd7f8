#pragma once

// What the models of the whole pool share.

#include <array>
#include <cstddef>
#include <cstdint>

#include <creel/executor.hpp>

#include "scenario.hpp"

namespace creel::model {

/// One of the backends, with this capacity.
[[nodiscard]] inline Queue any_queue(std::size_t capacity) {
  if (capacity == 0) return Queue::handoff();
  if (choose(3) == 0) return Queue::priority(2, capacity);
  if (capacity != unlimited) return Queue::bounded(capacity);
  return choose(3) == 0 ? Queue::sharded() : Queue::unbounded();
}

/// With or without spinning, prestart and each growth order.
[[nodiscard]] inline Options any_options(std::size_t core, std::size_t max,
                                         std::size_t capacity = unlimited) {
  return {.core_size = core,
          .max_size = max,
          .queue = any_queue(capacity),
          .growth = maybe() ? Growth::queue_first : Growth::threads_first,
          .prestart = maybe(),
          .idle = choose(3) == 0 ? Idle::adaptive : Idle::park};
}

[[nodiscard]] inline Priority any_priority(const Options& options) {
  return Priority(choose(static_cast<std::uint32_t>(options.queue.levels())));
}

/// The value, or 0 for a task that never ran.
inline int outcome_of(Future<int>& future) {
  try {
    return future.get();
  } catch (const CancelledError&) {
    return 0;
  }
}

/// Counts what becomes of a few tasks, in plain variables: a second fate is a wrong count or a race.
class Fates {
 public:
  /// A task that reads what its submitter wrote.
  [[nodiscard]] auto task(std::size_t number) {
    fates_[number] = offered;
    return [this, number] { settle(number); };
  }
  /// For a task that will not run.
  void settle(std::size_t number) {
    require(fates_[number] == offered, "a task has one fate");
    fates_[number] = settled;
    count_.add();
  }

  /// Orders nothing.
  void await(std::uint32_t tasks) const { count_.await(tasks); }
  void require_settled(std::size_t number) const {
    require(fates_[number] == settled, "the task has met its fate");
  }
  void require_all_settled() const {
    for (const int fate : fates_) require(fate != offered, "no task is lost");
  }

 private:
  static constexpr int offered = 1;
  static constexpr int settled = 2;

  std::array<int, 8> fates_{};
  Count count_;
};

}  // namespace creel::model
