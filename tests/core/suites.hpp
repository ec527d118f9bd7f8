#pragma once

// The suites of the pool's tests. A name that starts like "A3_" is one of the numbered scenarios.

#include <gmock/gmock.h>

#include <atomic>
#include <chrono>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include <creel/executor.hpp>

#include "support/backends.hpp"
#include "support/checks.hpp"
#include "support/process.hpp"
#include "support/steering.hpp"

namespace creel::test {

using namespace std::chrono_literals;
using testing::HasSubstr;
using Reason = RejectedError::Reason;

class QueueSuite : public testing::TestWithParam<Queue> {
 protected:
  /// A pool of these sizes over the suite's queue.
  static Options sized(std::size_t core, std::size_t max, Saturation policy = Saturation::abort) {
    return {.core_size = core, .max_size = max, .queue = GetParam(), .on_saturation = policy};
  }
  static std::size_t capacity() { return GetParam().capacity(); }
};

class EveryQueue : public QueueSuite {};
class RoomyQueue : public QueueSuite {};
class LimitedQueue : public QueueSuite {};

/// Holds the workers of a pool of fixed size at the gate, and fills its queue with more such tasks.
inline void saturate(Executor& pool, Gate& gate) {
  const Options options = pool.options();
  hold(pool, gate, options.max_size);
  for (std::size_t i = 0; i < options.queue.capacity(); ++i) pool.execute(gate.task());
}

}  // namespace creel::test
