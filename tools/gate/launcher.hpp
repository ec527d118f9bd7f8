#pragma once

#include <csignal>
#include <string>
#include <vector>

#include <creel/duration.hpp>

namespace creel::gate {

/// Runs programs one at a time, and leaves nothing of their process groups behind.
///
/// While it exists, the calling thread holds back SIGINT, SIGTERM and SIGHUP. One that arrives makes run()
/// stop its program and throw, and takes effect when the launcher is destroyed, after the stack has unwound.
class Launcher {
 public:
  /// `timeout` limits each run.
  explicit Launcher(Duration timeout);
  Launcher(const Launcher&) = delete;
  Launcher& operator=(const Launcher&) = delete;
  ~Launcher();

  /// Returns the last line that the program wrote to stderr; its stdout is discarded. Unless it exits with 0
  /// in time, throws std::runtime_error with a message that reads on from the program's name.
  [[nodiscard]] std::string run(std::vector<std::string> command) const;

 private:
  Duration timeout_;
  sigset_t held_{};
  sigset_t original_mask_{};
};

}  // namespace creel::gate
