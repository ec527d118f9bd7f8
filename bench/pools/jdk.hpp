#pragma once

#include <array>
#include <cstddef>
#include <string>

#include "bench/harness/sample.hpp"

// The JDK's pools, measured by JdkDriver.java in a JVM of their own that is stopped between their turns.

namespace creel::bench::jdk {

inline constexpr std::array pools{"jdk_pool", "jdk_fork_join", "jdk_handoff"};

/// Whether the driver was built, and `java` is on the PATH.
[[nodiscard]] bool available();

struct Request {
  std::string workload;  ///< "flood" or "round_trip".
  std::size_t submitters;
  std::size_t workers;
  std::size_t tasks;  ///< In one trial.
};

/// One sample. Throws std::runtime_error if the JVM fails.
[[nodiscard]] Figures measure(const std::string& pool, const Request& request, const Settings& settings);

}  // namespace creel::bench::jdk
