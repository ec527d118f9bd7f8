#include "bench/harness/meter.hpp"

#include <ctime>

#include <sys/resource.h>

#include "bench/harness/cycle_clock.hpp"
#include "bench/harness/quantile.hpp"

namespace creel::bench {
namespace {

double read_ns(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) * 1e9 + static_cast<double>(now.tv_nsec);
}

}  // namespace

double process_cpu_ns() { return read_ns(CLOCK_PROCESS_CPUTIME_ID); }
double thread_cpu_ns() { return read_ns(CLOCK_THREAD_CPUTIME_ID); }

// Context switches are not from perf, whose count reads 0 without privilege.
Meter::Usage Meter::usage() {
  rusage own{};
  getrusage(RUSAGE_SELF, &own);
  return {.cpu_ns = process_cpu_ns(),
          .context_switches = static_cast<double>(own.ru_nvcsw + own.ru_nivcsw),
          .page_faults = static_cast<double>(own.ru_minflt + own.ru_majflt)};
}

Meter::Meter(const Settings& settings) : settings_(settings) {
  if (!settings.perf_counters) return;
  for (const PerfEvent& event : reported_events) counters_.emplace_back(event);
}

void Meter::repeat(const std::function<void()>& trial) {
  trial();

  phase_ = Phase::timed;
  const auto end = std::chrono::steady_clock::now() + settings_.slice;
  do {
    trial();
  } while (std::chrono::steady_clock::now() < end);
  set("operations", operations_);
  set("real_time", settings_.median_trial ? quantile(trial_ns_, 500) : total_.wall_ns / operations_);
  set("cpu_ns", total_.cpu_ns / operations_);
  set("context_switches", total_.context_switches / operations_);
  set("page_faults", total_.page_faults / operations_);

  // Apart from the timed trials, because live counters slow every context switch, most of all in a VM.
  phase_ = Phase::counted;
  if (settings_.perf_counters) trial();
}

void Meter::start() {
  if (phase_ == Phase::counted) {
    for (const PerfCounter& counter : counters_) counter.enable();
  }
  at_start_ = usage();
  started_ = ticks();
}

void Meter::stop(std::uint64_t operations) {
  const double wall_ns = ns_between(started_, ticks());
  const auto count = static_cast<double>(operations);
  if (phase_ == Phase::timed) {
    const Usage now = usage();
    total_.wall_ns += wall_ns;
    total_.cpu_ns += now.cpu_ns - at_start_.cpu_ns;
    total_.context_switches += now.context_switches - at_start_.context_switches;
    total_.page_faults += now.page_faults - at_start_.page_faults;
    operations_ += count;
    trial_ns_.push_back(wall_ns / count);
  } else if (phase_ == Phase::counted) {
    for (const PerfCounter& counter : counters_) counter.disable();
    for (const PerfCounter& counter : counters_) {
      if (const auto total = counter.read()) set(std::string(counter.name()), *total / count);
    }
  }
}

}  // namespace creel::bench
