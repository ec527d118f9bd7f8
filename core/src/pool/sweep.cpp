#include "core/src/pool/sweep.hpp"

#include <mutex>
#include <new>
#include <vector>

#include <creel/detail/future_state.hpp>

namespace creel::detail {
namespace {

/// Gives up the states at the end of its scope, because that runs the destructors of their values.
class Husks final : public Judge {
 public:
  Husks(Ledger::Tally& tally, std::size_t most) : tally_(tally) { states_.reserve(most); }
  Husks(const Husks&) = delete;
  Husks& operator=(const Husks&) = delete;
  ~Husks() {
    for (FutureState* state : states_) state->release_producer();
  }

  [[nodiscard]] bool full() const noexcept { return states_.size() == states_.capacity(); }

  queues::Sift operator()(TaskCell& task) noexcept override {
    if (task.ops->kind != TaskOps::Kind::future || !task.as<FutureState*>()->was_inlined())
      return queues::Sift::keep;
    states_.push_back(task.as<FutureState*>());
    tally_.add_husks(-1);
    return full() ? queues::Sift::taken_last : queues::Sift::taken;
  }

 private:
  Ledger::Tally& tally_;
  std::vector<FutureState*> states_;
};

}  // namespace

bool sweep_husks(Shared& shared, Store& store, Ledger::Tally& tally, std::size_t most) noexcept try {
  Husks husks(tally, most);
  const std::unique_lock lock(shared.sifting, std::try_to_lock);
  if (!lock || shared.ctl().draining()) return false;
  for (std::size_t level = 0; level < shared.options.queue.levels() && !husks.full(); ++level)
    store.sift(level, husks);
  return true;
} catch (const std::bad_alloc&) {
  return false;
}

}  // namespace creel::detail
