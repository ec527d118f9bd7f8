#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace creel {

/// CPUs as the kernel numbers them, in ascending order.
using CpuList = std::vector<std::size_t>;

/// CPU numbers lie below this. Linux itself can be built for 8,192.
inline constexpr std::size_t max_cpus = 32768;

/// How many CPUs the calling thread can keep busy: its affinity mask, capped by the cgroup quota (rounded
/// up). The environment variable CREEL_CPUS, unless empty, overrides both; a bad value is
/// std::invalid_argument.
[[nodiscard]] std::size_t usable_cpus();

/// The CPUs that the calling thread may run on.
[[nodiscard]] CpuList affinity_mask();

/// How many CPUs' worth of time the process's cgroup and its ancestors allow, if any of them sets a limit.
[[nodiscard]] std::optional<double> cpu_quota();

/// The list as the kernel writes it, such as "0-3,8".
[[nodiscard]] std::string format_cpus(const CpuList& cpus);

}  // namespace creel
