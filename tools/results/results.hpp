#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

// The JSON that Google Benchmark writes, from version 1.7 on.

namespace creel::results {

/// Larger files are refused.
inline constexpr std::size_t max_file_bytes = std::size_t{256} << 20;

/// A file that cannot be read, is cut off or is not Google Benchmark's. what() is one line.
class ResultsError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// One repetition of a benchmark.
struct Run {
  double real_ns = 0;                      ///< Per iteration: wall time, or the benchmark's manual time.
  double cpu_ns = 0;                       ///< Per iteration.
  std::map<std::string, double> counters;  ///< Those with a finite value.
};

/// All that a file says under one name.
struct Benchmark {
  std::string name;
  std::string label;
  /// In the file's order. A benchmark that reports only aggregates has one run: its median.
  std::vector<Run> runs;
  bool skipped = false;    ///< A repetition was skipped or reported an error. Others may have left runs.
  std::string reason;      ///< Why it was skipped.
  bool ambiguous = false;  ///< The program registers several benchmarks under this name.
};

struct Results {
  std::map<std::string, std::string> context;  ///< The context's strings, numbers and booleans, as text.
  std::vector<Benchmark> benchmarks;           ///< In order of first appearance.
};

/// Throws ResultsError.
[[nodiscard]] Results parse_results(std::string_view json);

/// Throws ResultsError, which names the file.
[[nodiscard]] Results read_results(const std::filesystem::path& file);

}  // namespace creel::results
