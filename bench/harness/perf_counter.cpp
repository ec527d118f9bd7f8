#include "bench/harness/perf_counter.hpp"

#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace creel::bench {
namespace {

int open_event(const PerfEvent& event, bool user_only) {
  perf_event_attr attr{};
  attr.size = sizeof attr;
  attr.type = event.type;
  attr.config = event.config;
  attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  attr.disabled = 1;
  attr.inherit = 1;
  attr.exclude_kernel = user_only;
  attr.exclude_hv = user_only;
  return static_cast<int>(syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC));
}

}  // namespace

std::optional<double> PerfReading::scaled() const {
  if (running_ns == 0) return std::nullopt;
  return static_cast<double>(count) * static_cast<double>(enabled_ns) / static_cast<double>(running_ns);
}

PerfCounter::PerfCounter(const PerfEvent& event) : name_(event.name), fd_(open_event(event, false)) {
  if (fd_ < 0 && !event.kernel_only) {
    fd_ = open_event(event, true);
    scope_ = "user only";
  }
  if (fd_ < 0) scope_ = "unavailable";
}

PerfCounter::~PerfCounter() {
  if (fd_ >= 0) close(fd_);
}

void PerfCounter::enable() const {
  if (fd_ >= 0) ioctl(fd_, PERF_EVENT_IOC_ENABLE, 0);
}

void PerfCounter::disable() const {
  if (fd_ >= 0) ioctl(fd_, PERF_EVENT_IOC_DISABLE, 0);
}

std::optional<double> PerfCounter::read() const {
  PerfReading reading;
  if (fd_ < 0 || ::read(fd_, &reading, sizeof reading) != sizeof reading) return std::nullopt;
  return reading.scaled();
}

}  // namespace creel::bench
