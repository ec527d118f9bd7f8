#include "bench/pools/roster.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <stdexcept>

#include <creel/cpus.hpp>

#include "bench/build_facts.hpp"
#include "bench/harness/cpus.hpp"
#include "bench/harness/tally.hpp"
#include "bench/pools/bare.hpp"
#include "bench/pools/creel.hpp"

namespace creel::bench {
namespace {

// No task ends until all have begun, so each needs a worker of its own.
class Meeting final : public Job {
 public:
  explicit Meeting(std::size_t guests) : missing_(guests) {}

  void run(std::uint64_t /*id*/) override {
    std::unique_lock lock(mutex_);
    if (--missing_ == 0) complete_.notify_all();
    complete_.wait(lock, [this] { return missing_ == 0; });
  }

 private:
  std::mutex mutex_;
  std::condition_variable complete_;
  std::size_t missing_;
};

std::vector<PoolKind> find_peers() {
  std::map<std::string, Peer> found{{"mutex", mutex_peer()}};
  if constexpr (built::asio) found["asio"] = asio_peer();
  if constexpr (built::folly) found["folly"] = folly_peer();
  if constexpr (built::moodycamel) found["moodycamel"] = moodycamel_peer();
  if constexpr (built::taskflow) found["taskflow"] = taskflow_peer();
  if constexpr (built::tbb) found["tbb"] = tbb_peer();

  std::vector<PoolKind> kinds;
  for (const char* name : {"tbb", "taskflow", "folly", "asio", "moodycamel", "mutex"}) {
    const Peer& peer = found[name];
    kinds.push_back({name, peer.make, peer.version});
  }
  return kinds;
}

PoolKind creel_with(const char* name, const Options& options) {
  return {name, [options](std::size_t workers) {
            Options sized = options;
            sized.core_size = workers;
            return make_creel(sized);
          }};
}

// Grows from one worker per CPU, and shrinks back within the gap between two bursts.
std::unique_ptr<Pool> make_elastic(std::size_t workers) {
  return make_creel({.core_size = std::min(usable_cpus(), workers),
                     .max_size = workers,
                     .keep_alive = std::chrono::milliseconds(2)});
}

// The workers get the last CPU, and the calling thread keeps the others.
std::unique_ptr<Pool> make_pinned(std::size_t workers) {
  std::vector<std::size_t> cpus = allowed_cpus();
  auto pool = make_creel({.core_size = workers, .placement = Placement::cpus({cpus.back()})});
  cpus.pop_back();
  confine_to(cpus);
  return pool;
}

// Pools that only some rows have, to explain a result.
const std::vector<PoolKind>& yardsticks() {
  static const std::vector<PoolKind> kinds = [] {
    Peer enqueue;
    if constexpr (built::tbb) enqueue = tbb_enqueue_peer();
    return std::vector<PoolKind>{{"bare", make_bare}, {"tbb_enqueue", enqueue.make}};
  }();
  return kinds;
}

PoolKind only_if(bool possible, PoolKind kind) { return possible ? std::move(kind) : PoolKind{kind.name}; }

}  // namespace

std::unique_ptr<Pool> PoolKind::make_warm(std::size_t workers) const {
  auto pool = make(workers);
  Meeting meeting(workers);
  const Tally tally;
  for (std::size_t id = 0; id < workers; ++id) pool->post(meeting, id);
  tally.await(Completions::of_first(workers));
  return pool;
}

const std::vector<PoolKind>& peers() {
  static const std::vector<PoolKind> kinds = find_peers();
  return kinds;
}

const std::vector<PoolKind>& creel_pools() {
  static const std::vector<PoolKind> kinds{
      creel_with("creel", {}),
      creel_with("creel_bounded", {.queue = Queue::bounded(1024), .on_saturation = Saturation::block}),
      creel_with("creel_handoff", {.queue = Queue::handoff(), .on_saturation = Saturation::block}),
      only_if(built::sharded_queue, creel_with("creel_sharded", {.queue = Queue::sharded()})),
      creel_with("creel_priority", {.queue = Queue::priority(4)}),
      creel_with("creel_park", {.idle = Idle::park}),
      creel_with("creel_spin", {.idle = Idle::spin}),
      {"creel_elastic", make_elastic},
      only_if(built::placement && allowed_cpus().size() > 1, {"creel_pinned", make_pinned}),
  };
  return kinds;
}

const PoolKind& pool_named(const std::string& name) {
  for (const auto* kinds : {&creel_pools(), &peers(), &yardsticks()}) {
    const auto found = std::ranges::find(*kinds, name, &PoolKind::name);
    if (found != kinds->end()) return *found;
  }
  throw std::invalid_argument("no pool is called " + name);
}

}  // namespace creel::bench
