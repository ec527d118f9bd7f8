#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include <linux/perf_event.h>

namespace creel::bench {

struct PerfEvent {
  std::string_view name;
  std::uint32_t type;
  std::uint64_t config;
  bool kernel_only = false;  ///< Counted in user mode alone, it would always read 0.
};

inline constexpr std::array reported_events{
    PerfEvent{"cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
    PerfEvent{"instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
    PerfEvent{"cache_misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES},
    PerfEvent{"branch_misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES},
    PerfEvent{"migrations", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_MIGRATIONS, true},
};

/// What the kernel returns for a counter. It runs for less than it is enabled when events share the hardware.
struct PerfReading {
  std::uint64_t count = 0;
  std::uint64_t enabled_ns = 0;
  std::uint64_t running_ns = 0;

  /// The count scaled up to the whole time enabled; empty if the counter never ran.
  [[nodiscard]] std::optional<double> scaled() const;
};

/// Counts one event for the calling thread and every thread that it starts later. It begins disabled.
class PerfCounter {
 public:
  explicit PerfCounter(const PerfEvent& event);
  PerfCounter(const PerfCounter&) = delete;
  PerfCounter& operator=(const PerfCounter&) = delete;
  ~PerfCounter();

  [[nodiscard]] std::string_view name() const { return name_; }
  /// "user and kernel", "user only" or "unavailable".
  [[nodiscard]] std::string_view scope() const { return scope_; }

  void enable() const;
  void disable() const;
  /// The total while enabled; empty if the event is unavailable.
  [[nodiscard]] std::optional<double> read() const;

 private:
  std::string_view name_;
  std::string_view scope_ = "user and kernel";
  int fd_;
};

}  // namespace creel::bench
