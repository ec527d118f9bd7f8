#pragma once

#include <cstdint>

// Tasks sign off on a cache line of their own thread, so counting them adds no traffic between CPUs.

namespace creel::bench {

/// Tasks that have finished, and the sum of their ids. One task lost and another run twice change the sum.
struct Completions {
  std::uint64_t count = 0;
  std::uint64_t id_sum = 0;

  /// The tasks with ids 0 to count - 1.
  static Completions of_first(std::uint64_t count) { return {count, count * (count - 1) / 2}; }
};

namespace detail {
inline constinit thread_local Completions* own_completions = nullptr;
Completions* enrol_this_thread();
}  // namespace detail

/// The last thing that a task does.
inline void sign_off(std::uint64_t id) {
  Completions* own = detail::own_completions;
  if (own == nullptr) [[unlikely]] {
    own = detail::enrol_this_thread();
  }
  __atomic_store_n(&own->id_sum, own->id_sum + id, __ATOMIC_RELAXED);
  // Pairs with the load in Tally, and publishes the sum and all that the task wrote.
  __atomic_store_n(&own->count, own->count + 1, __ATOMIC_RELEASE);
}

/// The tasks that sign off, in the whole process, after its construction.
class Tally {
 public:
  Tally();

  [[nodiscard]] Completions so_far() const;

  /// Returns once `expected.count` tasks have signed off. Throws std::runtime_error if they were others.
  void await(Completions expected) const;

 private:
  Completions before_;
  std::uint64_t began_;
};

}  // namespace creel::bench
