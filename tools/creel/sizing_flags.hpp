#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include <creel/sizing/simulator.hpp>

#include "tools/creel/flags.hpp"

// The flags that `simulate` and `tune` share.
namespace creel::cli {

/// A load: a trace, or a rate and mean times.
class LoadFlags {
 public:
  void declare(Flags& flags);

  /// Reads or generates the load. Says on stderr if some times had to be estimated.
  [[nodiscard]] std::vector<sizing::Job> read() const;
  /// Empty for a generated load.
  [[nodiscard]] const std::optional<std::filesystem::path>& trace() const { return trace_; }

 private:
  std::optional<std::filesystem::path> trace_;
  sizing::SyntheticLoad synthetic_;
};

/// What the user says of the machine.
class MachineFlags {
 public:
  /// The two defaults are for the help text.
  void declare(Flags& flags, const std::string& thread_start_default, const std::string& wake_up_default);

  /// `machine`, with the flags that were given.
  [[nodiscard]] sizing::Machine over(const sizing::Machine& machine) const;

 private:
  std::optional<std::size_t> cpus_;
  std::optional<Duration> thread_start_;
  std::optional<Duration> wake_up_;
  Duration time_slice_ = sizing::usual_time_slice;
};

}  // namespace creel::cli
