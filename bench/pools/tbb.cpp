// oneTBB's call for work that the submitter does not wait for: task_arena::enqueue. A task that submits uses
// task_group::run, which goes to its worker's own deque.

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#include <oneapi/tbb/version.h>

#include "bench/pools/pool_of.hpp"

namespace creel::bench {
namespace {

struct Setup {
  std::size_t workers;
  bool enqueues_children;
};

class TbbPool {
 public:
  // The global limit counts the main thread, and would otherwise leave one worker fewer than there are CPUs.
  // The arena keeps no slot for a submitter.
  explicit TbbPool(Setup setup)
      : enqueues_children_(setup.enqueues_children),
        limit_(tbb::global_control::max_allowed_parallelism, setup.workers + 1),
        arena_(static_cast<int>(setup.workers), 0) {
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
    enqueues_children_ ? execute(task) : children_.run(task);
  }

 private:
  bool enqueues_children_;
  tbb::global_control limit_;
  tbb::task_arena arena_;
  alignas(128) tbb::task_group children_;
};

template <bool EnqueuesChildren>
std::unique_ptr<Pool> make(std::size_t workers) {
  return std::make_unique<PoolOf<TbbPool>>(Setup{workers, EnqueuesChildren});
}

}  // namespace

Peer tbb_peer() { return {TBB_runtime_version(), make<false>}; }
Peer tbb_enqueue_peer() { return {TBB_runtime_version(), make<true>}; }

}  // namespace creel::bench
