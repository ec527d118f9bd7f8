#pragma once

#include <future>

#include "bench/pools/pool.hpp"

namespace creel::bench {

/// A task that keeps one worker from taking any other until it is released. It must outlive that task.
class Hold final : public Job {
 public:
  void run(std::uint64_t /*id*/) override {
    held_.set_value();
    released_.get_future().wait();
  }

  /// Posts this as task `id`, and returns once a worker is held.
  void occupy(Pool& pool, std::uint64_t id) {
    pool.post(*this, id);
    await_held();
  }

  void await_held() { held_.get_future().wait(); }
  void release() { released_.set_value(); }

 private:
  std::promise<void> held_;
  std::promise<void> released_;
};

}  // namespace creel::bench
