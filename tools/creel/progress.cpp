#include "tools/creel/progress.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <utility>

namespace creel::cli {

ProgressBar::ProgressBar(std::string label)
    : label_(std::move(label)), terminal_(isatty(STDERR_FILENO) == 1) {
  update(0);
}

ProgressBar::~ProgressBar() {
  if (terminal_) std::fputs("\r\x1b[K", stderr);
}

void ProgressBar::update(double done) {
  constexpr int width = 30;
  const int percent = done > 0 ? static_cast<int>(std::min(done, 1.0) * 100) : 0;
  if (!terminal_ || std::exchange(shown_percent_, percent) == percent) return;
  const std::string filled(static_cast<std::size_t>(percent * width / 100), '#');
  std::fprintf(stderr, "\r%s [%-*s] %3d%%", label_.c_str(), width, filled.c_str(), percent);
}

}  // namespace creel::cli
