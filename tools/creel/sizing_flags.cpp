#include "tools/creel/sizing_flags.hpp"

#include <iostream>
#include <stdexcept>

#include <creel/sizing/trace.hpp>

namespace creel::cli {

void LoadFlags::declare(Flags& flags) {
  using enum sizing::Times;
  const Flag trace =
      flags.value("--trace", trace_, "The load, as CSV with arrival_us, cpu_us and blocked_us");
  const Flag rate =
      flags.value("--rate", synthetic_.rate, "Or generate it: Poisson arrivals per second").excludes(trace);
  flags.value("--cpu", synthetic_.cpu, "The mean CPU time of a task (default: 0)").needs(rate);
  flags.value("--blocked", synthetic_.blocked, "The mean time that a task sleeps or waits (default: 0)")
      .needs(rate);
  flags
      .choice("--times", synthetic_.times,
              {{"exponential", exponential}, {"constant", constant}, {"lognormal", lognormal}},
              "How those times vary (default: exponential)")
      .needs(rate);
  flags
      .value("--tasks", synthetic_.tasks,
             "How many tasks to generate (default: " + std::to_string(synthetic_.tasks) + ")")
      .needs(rate);
  flags.value("--seed", synthetic_.seed, "For generated times, and those that a trace lacks (default: 1)");
}

std::vector<sizing::Job> LoadFlags::read() const {
  if (!trace_) {
    if (synthetic_.rate == 0) throw std::invalid_argument("give a load: --trace FILE, or a --rate above 0");
    if (synthetic_.cpu + synthetic_.blocked == Duration::zero()) {
      throw std::invalid_argument("--rate needs --cpu or --blocked above 0");
    }
    return generate(synthetic_);
  }
  sizing::Trace trace = sizing::read_trace(*trace_, synthetic_.seed);
  if (trace.unmeasured > 0) {
    std::cerr << trace.unmeasured << " of " << trace.jobs.size()
              << " tasks have no times in the trace; each was given those of one that ran.\n";
  }
  return std::move(trace.jobs);
}

void MachineFlags::declare(Flags& flags, const std::string& thread_start_default,
                           const std::string& wake_up_default) {
  flags.value("--cpus", cpus_, "The CPUs that the pool has to itself (default: those usable here)");
  flags.value("--thread-start", thread_start_,
              "The time to start a worker (default: " + thread_start_default + ")");
  flags.value("--wake-up", wake_up_, "The time to wake an idle worker (default: " + wake_up_default + ")");
  flags.value(
      "--time-slice", time_slice_,
      "Of the scheduler; 0 shares the CPUs perfectly (default: " + format_duration(time_slice_) + ")");
}

sizing::Machine MachineFlags::over(const sizing::Machine& machine) const {
  return {cpus_.value_or(machine.cpus), thread_start_.value_or(machine.thread_start),
          wake_up_.value_or(machine.wake_up), time_slice_};
}

}  // namespace creel::cli
