// A pool on moodycamel's blocking queue, with a token for every producer and consumer as its README advises.

#include <atomic>
#include <deque>
#include <functional>
#include <mutex>
#include <new>
#include <thread>

#include <blockingconcurrentqueue.h>

#include "bench/pools/pool_of.hpp"

namespace creel::bench {
namespace {

class MoodycamelPool {
 public:
  explicit MoodycamelPool(std::size_t workers) {
    while (workers_.size() < workers) workers_.emplace_back([this] { work(); });
  }

  // An empty task stops one worker.
  ~MoodycamelPool() {
    for (std::size_t left = workers_.size(); left > 0; --left) queue_.enqueue({});
  }

  void execute(std::function<void()> task) {
    if (!queue_.enqueue(own_token(), std::move(task))) throw std::bad_alloc();
  }

 private:
  // The pool owns the tokens, because none may outlive the queue.
  moodycamel::ProducerToken& own_token() {
    static constinit thread_local std::uint64_t token_pool = 0;
    static constinit thread_local moodycamel::ProducerToken* token = nullptr;
    if (token_pool != id_) [[unlikely]] {
      const std::lock_guard lock(tokens_mutex_);
      token = &tokens_.emplace_back(queue_);
      token_pool = id_;
    }
    return *token;
  }

  void work() {
    moodycamel::ConsumerToken token(queue_);
    for (;;) {
      std::function<void()> task;
      queue_.wait_dequeue(token, task);
      if (!task) return;
      task();
    }
  }

  static inline std::atomic<std::uint64_t> pools_made{0};

  const std::uint64_t id_ = ++pools_made;
  alignas(128) moodycamel::BlockingConcurrentQueue<std::function<void()>> queue_;
  std::mutex tokens_mutex_;
  std::deque<moodycamel::ProducerToken> tokens_;
  std::vector<std::jthread> workers_;
};

}  // namespace

Peer moodycamel_peer() { return {"", make_pool<MoodycamelPool>}; }

}  // namespace creel::bench
