#include <creel/cpus.hpp>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <stdexcept>

#include "cgroup.hpp"
#include "forever.hpp"
#include "text.hpp"

namespace creel {

std::size_t usable_cpus() {
  if (const char* text = std::getenv("CREEL_CPUS"); text != nullptr && *text != '\0') {
    const std::size_t count = detail::whole_number(text).value_or(0);
    if (count >= 1 && count <= max_cpus) return count;
    throw std::invalid_argument("creel: CREEL_CPUS is '" + std::string(text) +
                                "'; it must be a whole number from 1 to " + std::to_string(max_cpus));
  }
  const auto in_mask = static_cast<double>(affinity_mask().size());
  return static_cast<std::size_t>(std::min(in_mask, std::ceil(cpu_quota().value_or(in_mask))));
}

std::optional<double> cpu_quota() {
  // The mount table can have thousands of lines, and its cgroups stay put. A quota may change at any time.
  static constinit detail::Forever<std::vector<detail::CgroupMount>> mounts;
  return detail::cgroup_quota(
      mounts.get([] { return detail::cgroup_mounts(detail::read_kernel_file("/proc/self/mountinfo")); }),
      detail::read_kernel_file("/proc/self/cgroup"));
}

std::string format_cpus(const CpuList& cpus) {
  std::string text;
  for (std::size_t first = 0, last = 0; first < cpus.size(); first = ++last) {
    while (last + 1 < cpus.size() && cpus[last + 1] == cpus[last] + 1) ++last;
    text.append(first == 0 ? "" : ",").append(std::to_string(cpus[first]));
    if (last > first) text.append("-").append(std::to_string(cpus[last]));
  }
  return text;
}

}  // namespace creel
