#pragma once

#include <gtest/gtest.h>

#include <chrono>
#include <exception>
#include <stdexcept>
#include <string>

#include <creel/executor.hpp>

#include "support/checks.hpp"
#include "support/process.hpp"
#include "support/steering.hpp"

namespace creel::test {

inline int one() { return 1; }

using namespace std::chrono_literals;

/// A chain this long overflows the stack if it takes a frame for each link.
inline constexpr int long_chain = scaled(1'000'000);

inline Options workers(std::size_t count) { return {.core_size = count}; }

/// One worker and no queue: full while that worker is held.
inline Options tight(Saturation policy) {
  return {.core_size = 1, .queue = Queue::handoff(), .on_saturation = policy};
}

inline std::exception_ptr error(const std::string& text) {
  return std::make_exception_ptr(std::runtime_error(text));
}

inline bool on(const Executor& pool) { return pool.pool()->on_own_worker(); }

/// What `get` throws.
template <class T>
std::string failure_of(Future<T>& future) {
  return message_of<std::exception>([&future] { future.get(); });
}

template <class T>
testing::AssertionResult is_refused(Future<T>& future) {
  return is_rejected(RejectedError::Reason::shut_down, [&future] { future.get(); });
}

}  // namespace creel::test
