#pragma once

#include <cstddef>

namespace creel {

/// How many CPUs the calling thread can keep busy: its affinity mask, capped by the cgroup quota (rounded
/// up). The environment variable CREEL_CPUS overrides both; a bad value is std::invalid_argument.
[[nodiscard]] std::size_t usable_cpus();

}  // namespace creel
