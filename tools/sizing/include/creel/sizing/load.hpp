#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <creel/duration.hpp>

namespace creel::sizing {

/// One task of a load: when it is submitted, how long it computes, and how long it then sleeps or waits.
struct Job {
  Duration arrival{};
  Duration cpu{};
  Duration blocked{};

  friend bool operator==(const Job&, const Job&) = default;
};

/// Jobs in order of arrival, the first at time 0.
using Load = std::span<const Job>;

/// The most tasks that a trace or a generated load may have. Simulating them takes about 2 GiB.
inline constexpr std::size_t max_tasks = 50'000'000;
/// The longest time in a load, about 285 years: up to here whole microseconds are exact.
inline constexpr Duration max_time{0x1p53};

/// Whether a time is from 0 to `max_time`, and so not NaN either.
[[nodiscard]] constexpr bool in_range(Duration time) {
  return time.count() >= 0 && time.count() <= max_time.count();
}

/// How times vary about their mean. The logarithm of a `lognormal` time has standard deviation 1.
enum class Times { exponential, constant, lognormal };

/// Poisson arrivals, with CPU and blocked times that are drawn independently.
struct SyntheticLoad {
  double rate = 0;     ///< Arrivals per second.
  Duration cpu{};      ///< The mean for a task.
  Duration blocked{};  ///< The mean for a task.
  Times times = Times::exponential;
  std::size_t tasks = 1'000'000;
  std::uint64_t seed = 1;
};

/// The same description gives the same jobs. A bad field is std::invalid_argument.
[[nodiscard]] std::vector<Job> generate(const SyntheticLoad& description);

/// Throws std::invalid_argument if the load is empty or out of order, or has a time outside 0 to `max_time`.
void check(Load load);

/// What a load asks for, averaged from its first arrival to its last.
struct Demand {
  std::size_t tasks = 0;
  Duration span{};     ///< From the first arrival to the last.
  Duration cpu{};      ///< The sum over all tasks.
  Duration blocked{};  ///< The sum over all tasks.

  /// Busy CPUs. Infinite if work arrives all at once.
  [[nodiscard]] double cpus() const { return cpu > Duration::zero() ? cpu / span : 0; }
  /// Busy workers, if none had to wait for a CPU.
  [[nodiscard]] double workers() const {
    return cpu + blocked > Duration::zero() ? (cpu + blocked) / span : 0;
  }
};

[[nodiscard]] Demand demand_of(Load load);

}  // namespace creel::sizing
