#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <creel/duration.hpp>

#include "tools/gate/launcher.hpp"
#include "tools/results/results.hpp"

namespace creel::gate {

/// A Google Benchmark program. Each call starts it afresh, and throws std::runtime_error, which names the
/// program and the cause, if it fails or leaves no valid results.
class Program {
 public:
  /// `role` is what messages call it. A `path` that names no file is looked up in PATH.
  Program(const std::string& role, const std::filesystem::path& path, const Launcher& launcher);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  /// Runs the benchmarks that match, as briefly as they allow, to learn their names and which of them skip.
  /// Throws if none matches.
  [[nodiscard]] std::vector<results::Benchmark> survey(const std::string& filter) const;

  /// Runs one benchmark. Throws if it is missing or skipped.
  [[nodiscard]] std::vector<results::Run> run(const std::string& benchmark, Duration min_time) const;

 private:
  [[nodiscard]] std::vector<results::Benchmark> launch(const std::string& filter, Duration min_time) const;

  std::string name_;
  std::filesystem::path path_;
  const Launcher* launcher_;
  std::filesystem::path scratch_;
};

}  // namespace creel::gate
