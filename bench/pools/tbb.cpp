// oneTBB's call for work that the submitter does not wait for: task_arena::enqueue. A task that submits uses
// task_group::run, which goes to its worker's own deque.

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#include <oneapi/tbb/version.h>

#include "bench/pools/pool_of.hpp"

namespace creel::bench {
namespace {

class TbbPool {
 public:
  // The global limit counts the main thread, and would otherwise leave one worker fewer than there are CPUs.
  // The arena keeps no slot for a submitter.
  explicit TbbPool(std::size_t workers)
      : limit_(tbb::global_control::max_allowed_parallelism, workers + 1),
        arena_(static_cast<int>(workers), 0) {
    arena_.initialize();
  }

  ~TbbPool() noexcept {
    arena_.execute([this] { children_.wait(); });
  }

  template <class F>
  void execute(F&& task) {
    arena_.enqueue(std::forward<F>(task));
  }

  template <class F>
  void spawn(F task) {
    children_.run(task);
  }

 private:
  tbb::global_control limit_;
  tbb::task_arena arena_;
  alignas(128) tbb::task_group children_;
};

}  // namespace

Peer tbb_peer() { return {TBB_runtime_version(), make_pool<TbbPool>}; }

}  // namespace creel::bench
