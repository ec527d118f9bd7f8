#pragma once

#include <string>

namespace creel::cli {

/// A bar on stderr, drawn only if that is a terminal, and wiped by the destructor. For one thread at a time.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// Shows the share of the work that is done, from 0 to 1. It writes only when the percentage changes.
  void update(double done);

 private:
  std::string label_;
  bool terminal_;
  int shown_percent_ = -1;
};

}  // namespace creel::cli
