// folly's CPUThreadPoolExecutor on its default queue: add, and folly::via for a future.

#include <folly/executors/CPUThreadPoolExecutor.h>
#include <folly/futures/Future.h>

#include "bench/pools/pool_of.hpp"

namespace creel::bench {
namespace {

class FollyPool {
 public:
  // With the least number of threads equal to the most, add() skips the check for starting one.
  explicit FollyPool(std::size_t workers) : executor_(std::pair(workers, workers)) {}

  template <class F>
  void execute(F&& task) {
    executor_.add(std::forward<F>(task));
  }

  template <class F>
  auto submit(F task) {
    return folly::via(&executor_, std::move(task));
  }

 private:
  folly::CPUThreadPoolExecutor executor_;
};

}  // namespace

Peer folly_peer() { return {"", make_pool<FollyPool>}; }

}  // namespace creel::bench
