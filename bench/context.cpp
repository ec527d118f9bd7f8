#include "bench/context.hpp"

#include <fstream>
#include <string>

#include <benchmark/benchmark.h>
#include <sys/utsname.h>

#include <creel/cpus.hpp>

#include "bench/build_facts.hpp"
#include "bench/harness/cycle_clock.hpp"
#include "bench/harness/perf_counter.hpp"
#include "bench/pools/jdk.hpp"
#include "bench/pools/roster.hpp"

namespace creel::bench {
namespace {

using benchmark::AddCustomContext;

// ARM64 kernels give a part number in place of a name.
std::string cpu_model() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    if (line.starts_with("model name") || line.starts_with("CPU part"))
      return line.substr(line.find(": ") + 2);
  }
  return "unknown";
}

void add_pools() {
  std::string present;
  std::string skipped;
  const auto list = [&](bool found, const std::string& name, const std::string& version) {
    std::string& names = found ? present : skipped;
    names += (names.empty() ? "" : ", ") + name + (found && !version.empty() ? ' ' + version : "");
  };
  for (const PoolKind& peer : peers()) list(peer.make != nullptr, peer.name, peer.version);
  for (const char* pool : jdk::pools) list(jdk::available(), pool, built::java_version);
  for (const PoolKind& kind : creel_pools()) {
    if (!kind.make) list(false, kind.name, "");
  }
  AddCustomContext("peers", present);
  AddCustomContext("skipped", skipped);
}

}  // namespace

void add_context() {
  AddCustomContext("creel_bench_format", "1");
  AddCustomContext("creel_version", built::version);
  AddCustomContext("compiler", built::compiler);
  AddCustomContext("compiler_flags", built::flags);

  utsname system{};
  uname(&system);
  AddCustomContext("kernel", std::string(system.sysname) + ' ' + system.release + ' ' + system.machine);
  AddCustomContext("cpu_model", cpu_model());
  AddCustomContext("usable_cpus", std::to_string(usable_cpus()));

  AddCustomContext("cycle_counter_ghz", std::to_string(cycle_clock().ticks_per_ns));
  AddCustomContext("cycle_counter_read_ns", std::to_string(cycle_clock().read_ns));
  for (const PerfEvent& event : reported_events) {
    AddCustomContext("counter_" + std::string(event.name), std::string(PerfCounter(event).scope()));
  }
  add_pools();
}

}  // namespace creel::bench
