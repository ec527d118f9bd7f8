#pragma once

// The queues that a suite runs over. A program instantiates one with
//   INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(every_queue()), testing::PrintToStringParamName());

#include <array>
#include <cstddef>
#include <ostream>
#include <vector>

#include <creel/options.hpp>

namespace creel {

inline void PrintTo(const Queue& queue, std::ostream* out) {  // NOLINT(readability-identifier-naming)
  constexpr std::array names{"automatic", "handoff", "bounded", "unbounded", "sharded", "priority"};
  *out << names.at(static_cast<std::size_t>(queue.kind()));
}

namespace test {

/// The queues that have no limit, or one that no test reaches.
inline std::vector<Queue> roomy_queues() {
  std::vector queues{Queue::bounded(std::size_t{1} << 40), Queue::unbounded(), Queue::priority(3)};
#ifdef CREEL_WITH_MOODYCAMEL
  queues.push_back(Queue::sharded());
#endif
  return queues;
}

/// The queues that can fill up: the handoff, and two of this capacity.
inline std::vector<Queue> limited_queues(std::size_t capacity = 5) {
  return {Queue::handoff(), Queue::bounded(capacity), Queue::priority(3, capacity)};
}

/// One of each backend. The bounded one holds 5.
inline std::vector<Queue> every_queue() {
  std::vector<Queue> queues = roomy_queues();
  queues.front() = Queue::bounded(5);
  queues.push_back(Queue::handoff());
  return queues;
}

}  // namespace test
}  // namespace creel
