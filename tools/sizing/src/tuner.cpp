#include <creel/sizing/tuner.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <vector>

namespace creel::sizing {
namespace {

// About how many simulations a search takes. It only paces the progress reports.
constexpr double usual_simulations = 40;
// How many tasks look_closer may simulate: it trades about a third of a second for exact answers on short
// loads.
constexpr std::size_t closer_look_tasks = 2'000'000;
constexpr std::size_t nearby_capacities = 12;

std::vector<Duration> own_times(Load load) {
  std::vector<Duration> times(load.size());
  std::ranges::transform(load, times.begin(), [](const Job& job) { return job.cpu + job.blocked; });
  return times;
}

// The least value from `low` to `high` that passes, given that `high` does and that so does any above one
// that does.
template <class Test>
std::size_t least_passing(std::size_t low, std::size_t high, Test passes) {
  while (low < high) {
    const std::size_t middle = std::midpoint(low, high);
    if (passes(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return high;
}

std::size_t round_up(double value, std::size_t most) {
  return value < static_cast<double>(most) ? static_cast<std::size_t>(std::ceil(value)) : most;
}

class Tuner {
 public:
  Tuner(Load load, const Goal& goal, const Machine& machine, const std::function<void(double)>& on_progress)
      : load_(load), goal_(goal), machine_(machine), on_progress_(on_progress), demand_(demand_of(load)) {}

  std::variant<Sizes, Limit> search() {
    if (task_times(load_).p99 > goal_.p99) return Limit::task_times;
    if (goal_.sustained && kept_share() * demand_.cpus() > static_cast<double>(machine_.cpus))
      return Limit::cpus;
    const double fewest = fewest_workers();
    if (fewest > static_cast<double>(goal_.max_threads)) return Limit::max_threads;

    const std::size_t first = std::max<std::size_t>(round_up(fewest, goal_.max_threads), 1);
    std::optional<Sizes> sizes = least_max(first);
    look_closer(first, sizes);
    if (!sizes) return diagnose();
    sizes->capacity = least_passing(
        0, sizes->capacity, [&](std::size_t capacity) { return meets({sizes->core, sizes->max, capacity}); });
    const std::size_t busy = std::max<std::size_t>(round_up(demand_.workers(), sizes->max), 1);
    const auto core_meets = [&](std::size_t core) {
      const Sizes candidate{core, sizes->max, sizes->capacity};
      return meets(candidate) && goal_.met_by(run(candidate, machine_, 1));
    };
    sizes->core = core_meets(busy) ? busy : least_passing(busy + 1, sizes->max, core_meets);
    return *sizes;
  }

 private:
  Outcome run(const Sizes& sizes, const Machine& machine, double speed) {
    if (on_progress_) on_progress_(1 - std::exp(-++simulations_ / usual_simulations));
    return simulate(load_, options_for(sizes), machine, {.speed = speed});
  }
  bool meets(const Sizes& sizes) { return goal_.met_by(run(sizes, machine_, goal_.headroom)); }

  // The multiple of the load that the pool has to serve.
  [[nodiscard]] double kept_share() const { return goal_.headroom * (1 - goal_.max_rejected); }

  // A bound from below. The tasks that finish in time do so by the last arrival plus the limit, and at best
  // they are the shortest ones.
  [[nodiscard]] double fewest_workers() const {
    std::vector<Duration> times = own_times(load_);
    const auto in_time =
        static_cast<std::ptrdiff_t>(static_cast<double>(times.size()) * (1 - goal_.max_rejected) * 0.99);
    std::ranges::nth_element(times, times.begin() + in_time);
    const Duration work = std::accumulate(times.begin(), times.begin() + in_time, Duration{});
    const double bound = work / (demand_.span / goal_.headroom + goal_.p99);
    return goal_.sustained ? std::max(bound, kept_share() * demand_.workers()) : bound;
  }

  // More workers are not always better, since they share the CPUs: the sizes that work form a range. So climb
  // in steps that grow slowly, and bisect only the last one.
  std::optional<Sizes> least_max(std::size_t fewest) {
    std::size_t low = fewest;
    for (std::size_t max = fewest;; max += std::min(1 + (max - fewest) / 3, goal_.max_threads - max)) {
      if (std::optional<Sizes> best = with_working_capacity(max, machine_)) {
        least_passing(low, max, [&](std::size_t fewer) {
          const std::optional<Sizes> sizes = with_working_capacity(fewer, machine_);
          if (sizes) best = sizes;
          return sizes.has_value();
        });
        return best;
      }
      if (max == goal_.max_threads || max >= load_.size() || nothing_waited_) return std::nullopt;
      low = max + 1;
    }
  }

  // A longer queue rejects less and delays more. Each simulation says which way to go, or that neither helps.
  std::optional<Sizes> with_working_capacity(std::size_t max, const Machine& machine) {
    std::size_t low = 0;
    std::size_t high = load_.size();
    std::size_t capacity = std::min(first_capacity(max), high);
    while (true) {
      const Sizes sizes{max, max, capacity};
      const Outcome outcome = run(sizes, machine, goal_.headroom);
      if (goal_.met_by(outcome)) return sizes;
      nothing_waited_ = outcome.rejected == 0 && capacity == 0;
      const bool slow = outcome.latency.p99 > goal_.p99;
      if (slow && (outcome.rejected_share() > goal_.max_rejected || capacity == low)) return std::nullopt;
      if (slow) {
        high = capacity - 1;
      } else {
        low = capacity + 1;
      }
      if (low > high) return std::nullopt;
      if (high == load_.size()) {
        capacity = std::min(2 * low, high);
      } else {
        // With no rejections to trade, most of the queue went unused.
        capacity = low + (high - low) / (outcome.rejected == 0 ? 8 : 2);
      }
    }
  }

  // On a short load a few tasks decide the p99, so it does not move steadily with either size, and a
  // bisection can step over a pool that works. There it is also cheap to try each max, nearest to the answer
  // first.
  void look_closer(std::size_t fewest, std::optional<Sizes>& best) {
    const bool downwards = best.has_value();
    const std::size_t most = downwards ? best->max - 1 : std::min(goal_.max_threads, load_.size());
    const std::size_t simulations_per_max =
        static_cast<std::size_t>(std::bit_width(load_.size())) + nearby_capacities;
    const std::size_t affordable = closer_look_tasks / load_.size() / simulations_per_max;
    for (std::size_t i = 0; i < affordable && fewest + i <= most; ++i) {
      if (const std::optional<Sizes> sizes = near_shortest_queue(downwards ? most - i : fewest + i)) {
        best = sizes;
        if (!downwards) return;
      }
    }
  }

  // Tries the capacities around the least one that rejects few enough.
  std::optional<Sizes> near_shortest_queue(std::size_t max) {
    const std::size_t shortest = least_passing(0, load_.size(), [&](std::size_t capacity) {
      return run({max, max, capacity}, machine_, goal_.headroom).rejected_share() <= goal_.max_rejected;
    });
    const std::size_t first = shortest - std::min(shortest, nearby_capacities / 4);
    for (std::size_t capacity = first; capacity < first + nearby_capacities; ++capacity) {
      if (const Sizes sizes{max, max, capacity}; meets(sizes)) return sizes;
    }
    return std::nullopt;
  }

  // The queue that takes half of the latency limit to drain.
  [[nodiscard]] std::size_t first_capacity(std::size_t max) const {
    const Duration drain_all = std::max((demand_.cpu + demand_.blocked) / max, demand_.cpu / machine_.cpus);
    return round_up(static_cast<double>(load_.size()) * (goal_.p99 / drain_all) / 2, load_.size());
  }

  // Lifts one limit after another, until the goal is met.
  Limit diagnose() {
    const std::size_t max = std::min(goal_.max_threads, load_.size());
    Machine ample = machine_;
    ample.cpus = max;
    if (with_working_capacity(max, ample)) return Limit::cpus;
    ample.cpus = load_.size();
    const Sizes a_worker_each{load_.size(), load_.size(), 0};
    return goal_.met_by(run(a_worker_each, ample, goal_.headroom)) ? Limit::max_threads : Limit::overheads;
  }

  Load load_;
  const Goal& goal_;
  const Machine& machine_;
  const std::function<void(double)>& on_progress_;
  Demand demand_;
  double simulations_ = 0;
  bool nothing_waited_ = false;  // in the last simulation, so more workers would change nothing
};

}  // namespace

Options options_for(const Sizes& sizes) {
  return {.core_size = sizes.core,
          .max_size = sizes.max,
          .queue = Queue::bounded(sizes.capacity),
          .growth = Growth::threads_first,
          .prestart = true};
}

Distribution task_times(Load load) { return summarise(own_times(load)); }

std::variant<Sizes, Limit> tune(Load load, const Goal& goal, const Machine& machine,
                                const std::function<void(double)>& on_progress) {
  check(load);
  check(machine);
  if (!(goal.p99 > Duration::zero())) throw std::invalid_argument("p99 must be above 0");
  if (!(goal.max_rejected >= 0 && goal.max_rejected < 1)) {
    throw std::invalid_argument("max_rejected must be at least 0% and below 100%");
  }
  if (!(goal.headroom >= 1) || !std::isfinite(goal.headroom)) {
    throw std::invalid_argument("headroom must be at least 1; 1.3 means 30% more load");
  }
  if (goal.max_threads == 0) throw std::invalid_argument("max_threads is 0; it must be at least 1");
  return Tuner(load, goal, machine, on_progress).search();
}

}  // namespace creel::sizing
