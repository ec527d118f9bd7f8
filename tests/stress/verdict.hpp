#pragma once

#include <chrono>
#include <source_location>
#include <string>

#include <creel/executor.hpp>

// How a run fails. Whether by a check, a hang, a crash or a sanitizer, it prints the round and aborts, so
// that a debugger or a core file has every thread where it stood.

namespace creel::stress {

/// Call once, before any other thread starts.
void report_crashes();

/// Sets what a failure prints about the round, and fails if the next call does not come within `limit`.
void begin_round(const std::string& description, std::chrono::seconds limit);

[[noreturn]] void fail(const char* promise, std::source_location where = std::source_location::current());

/// `promise` says what should have been so.
inline void check(bool kept, const char* promise,
                  std::source_location where = std::source_location::current()) {
  if (!kept) [[unlikely]]
    fail(promise, where);
}

/// While this lives, a failure prints the pool's stats.
class Watch {
 public:
  explicit Watch(const Executor& pool) noexcept;
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch();
};

}  // namespace creel::stress
