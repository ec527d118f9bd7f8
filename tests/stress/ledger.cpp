#include "stress/ledger.hpp"

#include <algorithm>
#include <array>
#include <iostream>
#include <new>

namespace creel::stress {
namespace {

constexpr std::array mark_names{"refused",   "unbuilt", "handled", "discarded",  "caller_ran", "handed_back",
                                "cancelled", "ran",     "threw",   "error_seen", "collected",  "destroyed"};

thread_local const Scene* innermost_scene = nullptr;

bool in_scene(Scene::Kind kind) noexcept {
  return innermost_scene != nullptr && innermost_scene->kind == kind;
}

bool in_submit_of(const Entry* entry) noexcept {
  return in_scene(Scene::Kind::submit) && innermost_scene->entry == entry;
}

// Counts the task where the pool's stats should have.
void count(const Entry& entry, const SaturationPolicy& policy, Stats& totals) {
  const bool ran = entry.has(Mark::ran);
  if (entry.has(Mark::refused) || entry.has(Mark::unbuilt)) {
    entry.require(!ran && !entry.has(Mark::handed_back), "a task whose submit failed was not accepted");
    totals.rejected += entry.has(Mark::refused) ? 1U : 0U;
  } else if (entry.has(Mark::handled)) {
    ++totals.rejected;
  } else if (entry.has(Mark::discarded)) {
    entry.require(policy == Saturation::discard || policy == Saturation::discard_oldest,
                  "only a discard policy discards");
    ++totals.rejected;
  } else if (entry.has(Mark::caller_ran)) {
    entry.require(policy == Saturation::caller_runs, "only caller_runs runs a task in its submit");
    ++totals.caller_ran;
  } else if (entry.has(Mark::handed_back) || entry.has(Mark::cancelled)) {
    ++totals.dropped;
  } else if (ran) {
    ++totals.completed;
    totals.failed += entry.has(Mark::threw) ? 1U : 0U;
  } else {
    entry.require(policy == Saturation::discard_oldest, "an accepted task is not lost");
    ++totals.dropped;
  }
}

}  // namespace

void Entry::mark(Mark event) noexcept {
  if ((marks_.fetch_or(bit(event), std::memory_order_relaxed) & bit(event)) == 0) return;
  std::cerr << "twice: " << mark_names.at(static_cast<std::size_t>(event)) << '\n';
  require(false, "nothing happens to a task twice");
}

void Entry::require(bool kept, const char* promise, std::source_location where) const {
  if (kept) return;
  std::cerr << "the task's marks:";
  for (std::size_t i = 0; i < mark_names.size(); ++i) {
    if (has(static_cast<Mark>(i))) std::cerr << ' ' << mark_names[i];
  }
  std::cerr << '\n';
  fail(promise, where);
}

void Entry::collect() {
  mark(Mark::collected);
  try {
    const std::uint64_t value = future.get();
    require(has(Mark::ran) && !has(Mark::threw) && value == result, "a future has its own task's value");
  } catch (const TaskError& error) {
    require(error.entry == this, "a future has its own task's exception");
    mark(Mark::error_seen);
  } catch (const CancelledError&) {
    return require(!has(Mark::ran), "only the future of a task that never ran throws CancelledError");
  } catch (const RejectedError&) {
    mark(Mark::refused);
    return require(!has(Mark::ran), "a rejected task never runs");
  } catch (const std::bad_alloc&) {
    mark(Mark::unbuilt);
    return require(!has(Mark::ran), "a task that found no memory never runs");
  }
  require(has(Mark::destroyed), "a callable is destroyed before its result is ready");
}

void Entry::cancel() {
  if (!shares_future.load(std::memory_order_acquire) || !future.cancel()) return;
  mark(Mark::cancelled);
  require(has(Mark::destroyed) && future.ready(), "cancel takes effect at once");
}

Scene::Scene(Kind where, Entry* subject) noexcept
    : kind(where), entry(subject), outer_(std::exchange(innermost_scene, this)) {}
Scene::~Scene() { innermost_scene = outer_; }
const Scene* Scene::innermost() noexcept { return innermost_scene; }

Token::~Token() {
  check_in_place();
  if (entry_ == nullptr) return;
  if (!entry_->has(Mark::ran)) {
    if (in_submit_of(entry_)) entry_->mark(Mark::discarded);
    if (in_scene(Scene::Kind::hand_back)) entry_->mark(Mark::handed_back);
  }
  entry_->mark(Mark::destroyed);
}

Entry& Token::run() const noexcept {
  check_in_place();
  check(entry_ != nullptr, "the pool runs no callable that it has moved from");
  entry_->mark(Mark::ran);
  if (in_submit_of(entry_)) entry_->mark(Mark::caller_ran);
  if (in_scene(Scene::Kind::hand_back)) entry_->mark(Mark::handed_back);
  return *entry_;
}

std::span<const Entry> Ledger::close() {
  const std::span used(entries_.data(), std::min(opened_.load(), entries_.size()));
  for (Entry& entry : used) {
    entry.require(entry.has(Mark::destroyed), "every callable is destroyed");
    if (entry.future.valid()) {
      entry.require(entry.future.ready(), "no future hangs");
      entry.collect();
    }
    entry.require(!entry.has(Mark::cancelled) || !entry.has(Mark::ran), "a cancelled task never runs");
    entry.require(entry.has(Mark::threw) == entry.has(Mark::error_seen), "every exception is seen");
  }
  return used;
}

void Ledger::audit(const SaturationPolicy& policy, const Stats& stats) {
  Stats totals{stats.state, stats.core_size, stats.max_size, 0, stats.largest_pool_size};
  std::uint64_t unbuilt = 0;
  for (const Entry& entry : close()) {
    count(entry, policy, totals);
    unbuilt += entry.has(Mark::unbuilt) ? 1U : 0U;
  }
  totals.accepted = totals.completed + totals.dropped;
  // Memory may run out while a RejectedError is being made, when the rejection has been counted.
  totals.rejected = std::clamp(stats.rejected, totals.rejected, totals.rejected + unbuilt);
  if (totals != stats) std::cerr << "the pool:   " << stats << "\nthe ledger: " << totals << '\n';
  check(totals == stats, "the pool's stats agree with the ledger");
}

}  // namespace creel::stress
