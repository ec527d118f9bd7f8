#include "support/process.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "support/steering.hpp"

namespace creel::test {
namespace {

std::string status_of(const std::filesystem::path& folder) {
  std::ifstream file(folder / "status");
  std::string text;
  std::getline(file, text, '\0');
  return text;
}

// Empty if the thread has gone.
std::string field(const std::string& status, const std::string& name) {
  const std::size_t line = status.find('\n' + name + ":\t");
  if (line == std::string::npos) return {};
  const std::size_t value = line + name.size() + 3;
  return status.substr(value, status.find('\n', value) - value);
}

struct Sighting {
  std::string id;
  std::string state;
  std::string sleeps;

  friend bool operator==(const Sighting&, const Sighting&) = default;
};

std::vector<Sighting> other_threads() {
  std::vector<Sighting> threads;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/task")) {
    const std::string id = entry.path().filename();
    if (id == std::to_string(gettid())) continue;
    const std::string status = status_of(entry);
    threads.push_back({id, field(status, "State"), field(status, "voluntary_ctxt_switches")});
  }
  return threads;
}

}  // namespace

// A thread that two scans find asleep, and as often asleep before, has slept all the time between them.
void await_quiet() {
  const auto asleep = [](const Sighting& thread) { return thread.state.starts_with('S'); };
  const auto quiet = [&] {
    const std::vector<Sighting> threads = other_threads();
    return std::ranges::all_of(threads, asleep) && threads == other_threads();
  };
  EXPECT_TRUE(eventually(quiet)) << "some thread never went to sleep";
}

std::size_t runnable_threads() {
  const auto runnable = [](const Sighting& thread) { return thread.state.starts_with('R'); };
  return static_cast<std::size_t>(std::ranges::count_if(other_threads(), runnable));
}

std::size_t thread_count() { return std::stoul(field(status_of("/proc/self"), "Threads")); }

std::size_t resident_bytes() { return std::stoul(field(status_of("/proc/self"), "RssAnon")) * 1024; }

}  // namespace creel::test
