#pragma once

// Tests are steered by gates and by what threads are seen to do. Time limits only catch hangs.

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>

namespace creel::test {

/// The timeout of a wait that must succeed. A test that takes four times as long ends its program.
inline constexpr std::chrono::seconds patience{30};

/// Polls until `condition` holds. False once `patience` has run out.
[[nodiscard]] bool eventually(const std::function<bool()>& condition);

/// Calls `body` with 0 to `count` - 1, each on its own thread and all at once, and waits for them.
void together(std::size_t count, const std::function<void(std::size_t)>& body);

/// Holds threads until the test releases them. Declare it after the pool: its destructor opens it.
class Gate {
  struct State;

 public:
  /// A task that waits at the gate. It may outlive the gate.
  struct Held {
    std::shared_ptr<State> state;
    void operator()() const;
  };

  Gate();
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;
  ~Gate() { open(); }

  [[nodiscard]] Held task() const { return {state_}; }
  /// Waits at the gate.
  void pass() const { task()(); }

  /// Lets `count` more threads through, in the order of their arrival.
  void release(std::size_t count = 1);
  void open();

  /// How many have come, those that have gone through included.
  [[nodiscard]] std::size_t arrivals() const;
  /// Waits until that many have come. Fails the test if they do not.
  void await(std::size_t arrivals) const;

 private:
  std::shared_ptr<State> state_;
};

/// Starts `count` tasks that wait at the gate, one after another, and returns when all are running.
template <class Pool>
void hold(Pool& pool, Gate& gate, std::size_t count = 1) {
  for (std::size_t arrived = gate.arrivals(); count > 0; --count) {
    pool.execute(gate.task());
    gate.await(++arrived);
  }
}

}  // namespace creel::test
