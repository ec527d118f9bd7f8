#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <stdexcept>
#include <string>
#include <vector>

#include <creel/sizing/load.hpp>

namespace creel::sizing {

/// A trace that cannot be used. `what()` is one line: "file:line: cause".
class TraceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A load that was read from CSV.
struct Trace {
  std::vector<Job> jobs;  ///< In order of arrival, the first at time 0.
  /// How many tasks had no measured times. Each was given those of a measured one, drawn with the given seed.
  std::size_t unmeasured = 0;
};

/// Reads CSV with the columns arrival_us, cpu_us and blocked_us, as docs/tuning.md describes it, or throws
/// TraceError. Errors give `origin` as the file.
[[nodiscard]] Trace read_trace(std::istream& in, const std::string& origin, std::uint64_t seed = 1);
[[nodiscard]] Trace read_trace(const std::filesystem::path& file, std::uint64_t seed = 1);

}  // namespace creel::sizing
