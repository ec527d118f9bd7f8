#include <creel/detail/pool.hpp>

#include <stdexcept>
#include <utility>

#include "core/src/pool/callbacks.hpp"
#include "core/src/pool/pool_of.hpp"
#include "core/src/services/stopwatch.hpp"
#include "queues/src/chain.hpp"
#include "queues/src/handoff.hpp"
#include "queues/src/priority.hpp"
#ifdef CREEL_WITH_MOODYCAMEL
#include "queues/src/sharded.hpp"
#endif

namespace creel::detail {
namespace {

struct Ids {
  sync::Atomic<std::uint64_t> last;
};

static_assert(sizeof(queues::Slot<TaskCell>) == 64, "a task and its mark fill one cache line");

}  // namespace

Pool::Pool(const Options& options, std::shared_ptr<std::stop_source> stop)
    : id_(fresh_id()),
      decorates_(decorates_tasks(options)),
      stop_(std::move(stop)),
      stopwatch_(options.timings ? std::make_unique<Stopwatch>() : nullptr) {}

Pool::~Pool() = default;

std::uint64_t Pool::fresh_id() noexcept {
  return sync::process_wide<Ids>().last.fetch_add(1, sync::relaxed) + 1;
}

Timings Pool::timings() const { return stopwatch_ ? stopwatch_->read() : Timings(); }

std::shared_ptr<Pool> Pool::make(Options options, Executor& executor,
                                 std::shared_ptr<std::stop_source> stop) {
  options = resolve(std::move(options));
  const auto over = [&]<class Backend>() {
    return PoolOf<Backend>::make(std::move(options), executor, std::move(stop));
  };
  switch (options.queue.kind()) {
    case Queue::Kind::handoff:
      return over.operator()<queues::Handoff<TaskCell>>();
    case Queue::Kind::priority:
      return over.operator()<queues::PriorityLanes<TaskCell>>();
    case Queue::Kind::sharded:
#ifdef CREEL_WITH_MOODYCAMEL
      return over.operator()<queues::Sharded<TaskCell>>();
#else
      throw std::invalid_argument(
          "creel: queue is sharded, but creel was built without CREEL_WITH_MOODYCAMEL");
#endif
    default:
      return over.operator()<queues::Chain<TaskCell>>();
  }
}

}  // namespace creel::detail
