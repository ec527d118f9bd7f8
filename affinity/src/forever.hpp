#pragma once

#include <atomic>
#include <memory>

namespace creel::detail {

/// A process-wide value that is made on first use and never destroyed, so static destructors may use it.
/// Unlike a function's static it takes no lock that a fork could leave held: threads that race each make a
/// value, and the first to finish wins.
template <class T>
class Forever {
 public:
  template <class Make>
  const T& get(Make make) {
    // The acquires pair with the release of the winning exchange, which publishes the value.
    const T* winner = value_.load(std::memory_order_acquire);
    if (winner != nullptr) return *winner;
    auto made = std::make_unique<const T>(make());
    return value_.compare_exchange_strong(winner, made.get(), std::memory_order_acq_rel) ? *made.release()
                                                                                         : *winner;
  }

 private:
  std::atomic<const T*> value_{nullptr};
};

}  // namespace creel::detail
