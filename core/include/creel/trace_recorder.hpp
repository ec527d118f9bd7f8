#pragma once

#include <cstddef>
#include <filesystem>
#include <iosfwd>
#include <memory>

#include <creel/observer.hpp>

namespace creel {

/// Records a pool's load for `creel tune`: when each task arrived, how long it computed and how long it was
/// blocked. Time spent waiting for a CPU counts as neither. Attach it as `Options::trace`.
///
/// Any thread may call any member, also while the pool runs.
class TraceRecorder final : public TaskObserver {
 public:
  /// Keeps the first `max_tasks` arrivals, in 32 bytes each that are allocated here. Throws
  /// std::invalid_argument for 0.
  explicit TraceRecorder(std::size_t max_tasks = 1'000'000);

  /// How many arrivals it has kept.
  [[nodiscard]] std::size_t recorded() const noexcept;
  /// How many arrivals came after it was full.
  [[nodiscard]] std::size_t dropped() const noexcept;

  /// Writes the trace so far as CSV. A task that was rejected, dropped or cancelled, or has not finished, has
  /// only its arrival. A line above the header says if arrivals were dropped.
  void write(std::ostream& out) const;
  /// As `write`. Throws std::system_error, which names the file.
  void save(const std::filesystem::path& file) const;

  [[nodiscard]] Task observe(Task task) override;
  void refused() noexcept override;

 private:
  class Log;
  class TimedTask;

  std::shared_ptr<Log> log_;  // shared with the tasks, which may outlive both pool and recorder
};

}  // namespace creel
