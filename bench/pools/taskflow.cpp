// Taskflow's executor: silent_async where nobody wants a result, and async for a future.

#include <taskflow/taskflow.hpp>

#include "bench/pools/pool_of.hpp"

namespace creel::bench {
namespace {

class TaskflowPool {
 public:
  explicit TaskflowPool(std::size_t workers) : executor_(workers) {}

  template <class F>
  void execute(F&& task) {
    executor_.silent_async(std::forward<F>(task));
  }

  template <class F>
  auto submit(F task) {
    return executor_.async(std::move(task));
  }

 private:
  tf::Executor executor_;
};

}  // namespace

Peer taskflow_peer() { return {tf::version(), make_pool<TaskflowPool>}; }

}  // namespace creel::bench
