#include <creel/detail/thread_times.hpp>

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <ctime>
#include <optional>
#include <string_view>

namespace creel::detail {
namespace {

struct Switches {
  long voluntary = -1;
  long forced = -1;

  friend bool operator==(const Switches&, const Switches&) = default;
};

Switches count_switches() noexcept {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return {usage.ru_nvcsw, usage.ru_nivcsw};
}

// The second field of schedstat, in nanoseconds. The file is not kept open: with many workers that would use
// up the process's descriptors.
std::optional<Duration> read_run_delay() noexcept {
  const int file = open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC);
  if (file < 0) return std::nullopt;
  std::array<char, 96> buffer{};
  const ssize_t size = read(file, buffer.data(), buffer.size());
  close(file);
  std::string_view text(buffer.data(), size > 0 ? static_cast<std::size_t>(size) : 0);
  const std::size_t space = text.find(' ');
  // A kernel that keeps no such figures writes this.
  if (space == std::string_view::npos || text.starts_with("0 0 0")) return std::nullopt;
  text.remove_prefix(space + 1);
  std::int64_t nanoseconds = 0;
  std::from_chars(text.begin(), text.end(), nanoseconds);
  return std::chrono::nanoseconds(nanoseconds);
}

}  // namespace

Duration thread_cpu_time() noexcept {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

bool ThreadTimes::sees_runnable() noexcept { return read_run_delay().has_value(); }

// The run delay only moves when the thread is switched out. So the file is read only after a switch, and a
// reading with a switch in the middle, whose clocks would disagree, is taken again.
ThreadTimes ThreadTimes::now() noexcept {
  constexpr int most_attempts = 4;  // under a tracer every system call is a switch
  thread_local Switches known_switches;
  thread_local Duration known_delay{};
  ThreadTimes times;
  for (int attempt = 0; attempt < most_attempts; ++attempt) {
    times = {std::chrono::steady_clock::now().time_since_epoch(), thread_cpu_time(), known_delay,
             known_switches.voluntary};
    const Switches switches = count_switches();
    if (switches == known_switches) break;
    known_switches = switches;
    known_delay = read_run_delay().value_or(known_delay);
  }
  return times;
}

}  // namespace creel::detail
