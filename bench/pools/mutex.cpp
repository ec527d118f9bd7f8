// The pool that most programs write for themselves: a deque under a mutex, and a condition variable.

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "bench/pools/pool_of.hpp"

namespace creel::bench {
namespace {

class MutexPool {
 public:
  explicit MutexPool(std::size_t workers) {
    while (workers_.size() < workers) workers_.emplace_back([this] { work(); });
  }

  ~MutexPool() {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    wake_.notify_all();
  }

  void execute(std::function<void()> task) {
    {
      const std::lock_guard lock(mutex_);
      tasks_.push_back(std::move(task));
    }
    wake_.notify_one();
  }

 private:
  void work() {
    for (;;) {
      std::unique_lock lock(mutex_);
      wake_.wait(lock, [this] { return stopping_ || !tasks_.empty(); });
      if (tasks_.empty()) return;
      const std::function<void()> task = std::move(tasks_.front());
      tasks_.pop_front();
      lock.unlock();
      task();
    }
  }

  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> tasks_;
  bool stopping_ = false;
  std::vector<std::jthread> workers_;
};

}  // namespace

Peer mutex_peer() { return {"", make_pool<MutexPool>}; }

}  // namespace creel::bench
