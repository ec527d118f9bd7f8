#include "mask.hpp"

#include <sched.h>

#include <array>
#include <cerrno>

namespace creel {
namespace {

// One cpu_set_t ends at CPU 1023, and a kernel with more CPUs refuses to write into it.
using WideSet = std::array<cpu_set_t, max_cpus / CPU_SETSIZE>;
constexpr std::size_t set_bytes = sizeof(WideSet);

bool read_mask(WideSet& set) { return sched_getaffinity(0, set_bytes, set.data()) == 0; }

std::size_t count(const WideSet& set) { return static_cast<std::size_t>(CPU_COUNT_S(set_bytes, set.data())); }

bool holds_exactly(const WideSet& set, const CpuList& cpus) {
  for (const std::size_t cpu : cpus) {
    if (!CPU_ISSET_S(cpu, set_bytes, set.data())) return false;
  }
  return count(set) == cpus.size();
}

}  // namespace

CpuList affinity_mask() {
  WideSet set{};
  if (!read_mask(set)) throw std::system_error(errno, std::generic_category(), "creel: sched_getaffinity");
  CpuList cpus;
  for (std::size_t cpu = 0, total = count(set); cpus.size() < total; ++cpu) {
    if (CPU_ISSET_S(cpu, set_bytes, set.data())) cpus.push_back(cpu);
  }
  return cpus;
}

std::error_code detail::set_affinity_mask(const CpuList& cpus) noexcept {
  WideSet set{};
  // Some sandboxes kill a process that sets its mask at all, so a thread that has the right one is left
  // alone.
  if (read_mask(set) && holds_exactly(set, cpus)) return {};
  CPU_ZERO_S(set_bytes, set.data());
  for (const std::size_t cpu : cpus) CPU_SET_S(cpu, set_bytes, set.data());
  if (sched_setaffinity(0, set_bytes, set.data()) != 0) return {errno, std::generic_category()};
  return {};
}

}  // namespace creel
