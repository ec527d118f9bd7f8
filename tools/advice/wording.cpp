#include "tools/advice/wording.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include <creel/duration_text.hpp>

#include "tools/results/figures.hpp"

namespace creel::advice {
namespace {

using namespace sizing;
using results::number_text;

std::string counted(std::size_t count, const char* noun) {
  return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string limit_text(std::size_t limit) { return limit == unlimited ? "unlimited" : std::to_string(limit); }

// Whether a pool of this many workers falls ever further behind if the load goes on.
bool outruns(const Demand& demand, double speed, std::size_t workers, const Machine& machine) {
  return speed * demand.workers() > static_cast<double>(workers) ||
         speed * demand.cpus() > static_cast<double>(machine.cpus);
}

std::string why_max(const Goal& goal, const Recommendation& chosen) {
  std::string text = std::format("max {}: the fewest workers that meet the goal.", chosen.sizes.max);
  if (!chosen.one_fewer) return text;
  const Outcome& outcome = chosen.one_fewer->at_headroom;
  if (goal.met_by(outcome)) return text + " Fewer would fall behind as the load goes on.";
  return text + std::format(" With {} and this queue, p99 is {} and {} are rejected.", chosen.one_fewer->max,
                            format_duration(outcome.latency.p99), percent(outcome.rejected_share()));
}

std::string why_core(const Demand& demand, const Sizes& sizes) {
  const char* why = sizes.core == sizes.max ? "every worker stays up, as the load needs them all."
                    : static_cast<double>(sizes.core) < demand.workers() + 1
                        ? "the workers that are busy on average. The rest start as soon as all are busy."
                        : "with fewer, starting threads takes too long.";
  return std::format("core {}: {}", sizes.core, why);
}

std::string cpu_reason(const Advice& advice) {
  const double needed = advice.goal.headroom * advice.demand.cpus();
  const std::string cpus = counted(advice.machine.cpus, "CPU");
  if (std::isfinite(needed) && needed > static_cast<double>(advice.machine.cpus)) {
    return std::format("at {:g}x the load needs {} CPUs, and the machine has {}. More threads cannot help.",
                       advice.goal.headroom, number_text(needed), cpus);
  }
  return std::format("at its peaks the load waits too long for the machine's {}. Try --cpus with more.",
                     cpus);
}

std::vector<report::Cell> outcome_row(std::string name, const Outcome& outcome) {
  return {{std::move(name)},
          {format_duration(outcome.latency.p50)},
          {format_duration(outcome.latency.p99)},
          {percent(outcome.rejected_share())},
          {std::to_string(outcome.largest_pool_size)}};
}

report::Table outcome_table(const char* first_column) {
  return {{first_column, "Latency p50", "Latency p99", "Rejected", "Workers"}};
}

}  // namespace

std::string percent(double share) { return number_text(100 * share) + '%'; }

std::string describe(const Demand& demand) {
  const std::string tasks = counted(demand.tasks, "task");
  const std::string means =
      std::format("on average {} of CPU and {} blocked", format_duration(demand.cpu / demand.tasks),
                  format_duration(demand.blocked / demand.tasks));
  if (demand.span == Duration::zero()) return std::format("{} at once, {}", tasks, means);
  return std::format("{} in {}, {}: work for {} workers and {} CPUs", tasks, format_duration(demand.span),
                     means, number_text(demand.workers()), number_text(demand.cpus()));
}

std::string describe(const Machine& machine) {
  return std::format("{}, thread start {}, wake-up {}", counted(machine.cpus, "CPU"),
                     format_duration(machine.thread_start), format_duration(machine.wake_up));
}

std::string describe(const Goal& goal) {
  return std::format("p99 latency within {} and at most {:g}% rejected, at {:g}x the load",
                     format_duration(goal.p99), 100 * goal.max_rejected, goal.headroom);
}

std::string describe(const Options& resolved) {
  return std::format("core {}, max {}, capacity {}, {}", resolved.core_size, limit_text(resolved.max_size),
                     limit_text(resolved.queue.capacity()),
                     resolved.growth == Growth::threads_first ? "threads_first" : "queue_first");
}

std::string describe(const Verification& verification) {
  return std::format("The first {} ({}) on a real pool, with this machine's {}",
                     counted(verification.demand.tasks, "task"), format_duration(verification.demand.span),
                     counted(verification.cpus, "CPU"));
}

std::vector<std::string> warnings(const Prediction& prediction) {
  const auto& [demand, machine, options, outcome] = prediction;
  std::vector<std::string> lines;
  if (options.growth == Growth::queue_first && options.queue.capacity() > 0 &&
      outcome.largest_pool_size == std::max<std::size_t>(options.core_size, 1) &&
      outcome.largest_pool_size < options.max_size) {
    lines.emplace_back("The pool never grew: with queue_first, max only counts once the queue is full.");
  }
  if (options.queue.capacity() == unlimited && options.max_size != unlimited &&
      outcome.wait.max > machine.thread_start && outruns(demand, 1, outcome.largest_pool_size, machine)) {
    lines.emplace_back(
        "Work arrives faster than it is done: the longer this load lasts, the longer it waits.");
  }
  return lines;
}

std::vector<std::string> reasons(const Advice& advice, const Recommendation& chosen) {
  const Sizes& sizes = chosen.sizes;
  std::vector<std::string> lines{
      why_core(advice.demand, sizes), why_max(advice.goal, chosen),
      std::format("capacity {}: {}", sizes.capacity,
                  sizes.capacity == 0 ? "the workers take the peaks, so no queue is needed."
                                      : "the shortest queue that rejects no more than the goal allows.")};
  const double served = advice.goal.headroom * (1 - advice.goal.max_rejected);
  if (outruns(advice.demand, served, sizes.max, advice.machine)) {
    lines.emplace_back(
        "This pool meets the goal only because the trace ends. If the load goes on, tune with --sustained.");
  }
  return lines;
}

std::string reason(const Advice& advice, Limit limit) {
  const std::string own_p99 = format_duration(advice.task_times.p99);
  std::string text = "No pool can meet the goal: ";
  switch (limit) {
    case Limit::task_times:
      return text + std::format("the tasks' own p99 is {}, before any waiting. Raise --p99.", own_p99);
    case Limit::cpus:
      return text + cpu_reason(advice);
    case Limit::max_threads:
      return text + std::format("it takes more than {}. Raise --max-threads, or shorten the blocking.",
                                counted(advice.goal.max_threads, "thread"));
    case Limit::overheads:
      break;
  }
  return text +
         std::format("the tasks' own p99 of {} leaves no time to wake a worker. Raise --p99.", own_p99);
}

report::Table times_table(const Outcome& outcome) {
  report::Table table{{"", "Mean", "p50", "p99", "Max"}};
  for (const auto& [name, times] : {std::pair("Wait", outcome.wait), std::pair("Latency", outcome.latency)}) {
    auto& row = table.rows.emplace_back(1, report::Cell{name});
    for (const Duration time : {times.mean, times.p50, times.p99, times.max}) {
      row.push_back({format_duration(time)});
    }
  }
  return table;
}

report::Table load_table(const Goal& goal, const Recommendation& chosen) {
  report::Table table = outcome_table("Load");
  table.columns.emplace_back("Goal");
  for (const auto& [speed, outcome] : chosen.by_load) {
    auto& row = table.rows.emplace_back(outcome_row(std::format("{:g}x", speed), outcome));
    row.push_back(goal.met_by(outcome) ? report::Cell{"met", report::Tone::good}
                                       : report::Cell{"missed", report::Tone::bad});
  }
  return table;
}

report::Table verification_table(const Verification& verification) {
  report::Table table = outcome_table("");
  table.rows = {outcome_row("Predicted", verification.predicted),
                outcome_row("Measured", verification.measured)};
  return table;
}

}  // namespace creel::advice
