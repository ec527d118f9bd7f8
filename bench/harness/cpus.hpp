#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace creel::bench {

/// The CPUs in the calling thread's mask, ascending.
[[nodiscard]] std::vector<std::size_t> allowed_cpus();

/// Keeps the calling thread, and those that it starts later, on `cpus`. Throws std::system_error.
void confine_to(std::span<const std::size_t> cpus);

/// How long a cache line takes from the first allowed CPU to the last and back; empty on one CPU.
[[nodiscard]] std::optional<double> line_round_trip_ns();

}  // namespace creel::bench
