#include "support/steering.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>
#include <vector>

namespace creel::test {
namespace {

// SIGALRM ends the program, whose last line then names the test that hung.
class Watchdog final : public testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo& /*test*/) override { alarm(4 * patience.count()); }
};

[[maybe_unused]] const bool watching = [] {
  testing::UnitTest::GetInstance()->listeners().Append(new Watchdog);
  return true;
}();

}  // namespace

bool eventually(const std::function<bool()>& condition) {
  const auto limit = std::chrono::steady_clock::now() + patience;
  for (std::chrono::microseconds pause{20}; !condition();
       pause = std::min(pause * 2, decltype(pause){1000})) {
    if (std::chrono::steady_clock::now() > limit) return false;
    std::this_thread::sleep_for(pause);
  }
  return true;
}

void together(std::size_t count, const std::function<void(std::size_t)>& body) {
  Gate start;
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    threads.emplace_back([&, i] {
      start.pass();
      body(i);
    });
  }
  start.await(count);
  start.open();
}

struct Gate::State {
  std::mutex mutex;
  std::condition_variable arrival;
  std::condition_variable departure;
  std::size_t arrived = 0;
  std::size_t released = 0;
};

Gate::Gate() : state_(std::make_shared<State>()) {}

void Gate::Held::operator()() const {
  std::unique_lock lock(state->mutex);
  const std::size_t turn = state->arrived++;
  state->arrival.notify_all();
  state->departure.wait(lock, [&] { return turn < state->released; });
}

void Gate::release(std::size_t count) {
  // A thread that is let through may destroy the gate.
  const std::shared_ptr<State> state = state_;
  const std::lock_guard lock(state->mutex);
  state->released += std::min(count, SIZE_MAX - state->released);
  state->departure.notify_all();
}

void Gate::open() { release(SIZE_MAX); }

std::size_t Gate::arrivals() const {
  const std::lock_guard lock(state_->mutex);
  return state_->arrived;
}

void Gate::await(std::size_t arrivals) const {
  std::unique_lock lock(state_->mutex);
  if (!state_->arrival.wait_for(lock, patience, [&] { return state_->arrived >= arrivals; })) {
    ADD_FAILURE() << "only " << state_->arrived << " of " << arrivals << " came to the gate";
  }
}

}  // namespace creel::test
