#include "tools/gate/program.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <format>
#include <stdexcept>
#include <string_view>
#include <system_error>

namespace creel::gate {
namespace {

namespace fs = std::filesystem;

fs::path make_scratch_folder() {
  std::string name = fs::absolute(fs::temp_directory_path()) / "creel-compare-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), "cannot create " + name);
  }
  return name;
}

// Filters are POSIX extended expressions, where escaping any other character is an error.
std::string filter_for_exactly(const std::string& name) {
  constexpr std::string_view special = R"(.[\()*+?{|^$)";
  std::string filter = "^";
  for (const char c : name) {
    if (special.contains(c)) filter += '\\';
    filter += c;
  }
  return filter + "$";
}

}  // namespace

Program::Program(const std::string& role, const fs::path& path, const Launcher& launcher)
    : name_(std::format("{} ({})", role, path.string())),
      path_(fs::exists(path) ? fs::absolute(path) : path),
      launcher_(&launcher),
      scratch_(make_scratch_folder()) {}

Program::~Program() {
  std::error_code ignored;
  fs::remove_all(scratch_, ignored);
}

std::vector<results::Benchmark> Program::survey(const std::string& filter) const {
  try {
    return launch(filter, std::chrono::microseconds(1));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(std::format("{} {}", name_, error.what()));
  }
}

std::vector<results::Run> Program::run(const std::string& benchmark, Duration min_time) const {
  try {
    const std::vector<results::Benchmark> ran = launch(filter_for_exactly(benchmark), min_time);
    const auto found = std::ranges::find(ran, benchmark, &results::Benchmark::name);
    if (found == ran.end()) throw std::runtime_error("gave no result for it");
    if (found->skipped) throw std::runtime_error("skipped it: " + found->reason);
    return found->runs;
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(std::format("{}: {} {}", benchmark, name_, error.what()));
  }
}

// Results come through a file, since a program may print anything on stdout.
std::vector<results::Benchmark> Program::launch(const std::string& filter, Duration min_time) const {
  const fs::path file = scratch_ / "results.json";
  fs::remove(file);
  // Version 1.7 takes only bare seconds. Later ones prefer a unit, but read a bare number as seconds too.
  const double seconds = std::chrono::duration<double>(min_time).count();
  const std::string said = launcher_->run(
      {path_, "--benchmark_filter=" + filter, std::format("--benchmark_min_time={:.6f}", seconds),
       "--benchmark_repetitions=1", "--benchmark_out_format=json", "--benchmark_out=" + file.string()});
  if (!fs::exists(file))
    throw std::runtime_error("is not a Google Benchmark program: it ignored --benchmark_out");

  // When nothing matches, Google Benchmark exits with 0 and leaves the file empty.
  std::vector<results::Benchmark> benchmarks;
  try {
    if (!fs::is_empty(file)) benchmarks = results::read_results(file).benchmarks;
  } catch (const results::ResultsError& error) {
    throw std::runtime_error(std::format("wrote unusable results: {}", error.what()));
  }
  if (benchmarks.empty()) {
    throw std::runtime_error(
        std::format("has no benchmark that matches '{}'{}{}", filter, said.empty() ? "" : ": ", said));
  }
  return benchmarks;
}

}  // namespace creel::gate
