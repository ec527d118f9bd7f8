#include "core/src/services/strand.hpp"

#include <algorithm>
#include <new>
#include <string>
#include <utility>

#include <creel/detail/box.hpp>
#include <creel/detail/context.hpp>
#include <creel/detail/future_state.hpp>
#include <creel/errors.hpp>
#include <creel/options.hpp>

#include "core/src/services/refusal.hpp"
#include "queues/src/sync/spin.hpp"
#include "queues/src/sync/thread_slot.hpp"

namespace creel::detail {
namespace {

/// Nodes are cut one after another. Far enough to hide a transfer from the core that last ran them.
constexpr std::size_t prefetch_bytes = 512;
/// A longer pause makes the batches of a flood larger, and delays its tasks more.
constexpr sync::Time catch_up_pause{1'500};
constexpr std::size_t small_batch = 64;

/// Tells a turn when to look whether other tasks are waiting for its worker.
class Slice {
 public:
  /// Called between two tasks.
  [[nodiscard]] bool over() noexcept {
    if (--until_look_ > 0) return false;
    const sync::Time time = sync::now();
    if (end_ == sync::Time::zero()) end_ = time + length;
    const bool passed = time >= end_;
    if (passed) end_ = time + length;
    until_look_ = stride_ = passed ? 1 : std::min(stride_ + 1, longest_stride);
    return passed;
  }

 private:
  /// A longer slice sends a busy strand through the pool's queue less often; a shorter one delays others
  /// less.
  static constexpr sync::Time length{50'000};
  /// Tasks between two readings of the clock, while they are short.
  static constexpr int longest_stride = 16;

  sync::Time end_{};
  int stride_ = 0;
  int until_look_ = 1;
};

[[noreturn]] void throw_full(const Pool& pool, std::size_t capacity) {
  throw RejectedError(RejectedError::Reason::saturated, pool.name(), pool.stats(),
                      "a strand is at its capacity of " + std::to_string(capacity));
}

}  // namespace

struct Strand::Node {
  explicit Node(Box own) noexcept : box(own) {}

  void free() noexcept { Box(box).free(); }

  alignas(TaskCell::alignment) TaskCell task;
  Node* next = nullptr;
  Box box;
};

// The cell counts as a user. `shutdown_now` hands a turn back like any task.
const TaskOps Strand::turn_ops{TaskOps::Kind::follow_up,
                               [](TaskCell& cell) {
                                 Strand& strand = *cell.as<Strand*>();
                                 if (strand.begin_turn()) strand.serve();
                                 strand.leave();
                               },
                               [](TaskCell& cell) noexcept {
                                 Strand& strand = *cell.as<Strand*>();
                                 if (strand.begin_turn()) strand.reject_all();
                                 strand.leave();
                               },
                               nullptr};

Strand::Strand(std::shared_ptr<Pool> pool, std::size_t capacity) noexcept
    : pool_(std::move(pool)), capacity_(capacity), id_(Pool::fresh_id()) {}

Strand::~Strand() { sync::note_release(pool_.get()); }

// Here and in `try_leave`, release and acquire: every use comes before the end.
void Strand::close() noexcept {
  sync::Visit::await_none(this);
  if (users_.fetch_sub(owned, sync::acq_rel) == owned) delete this;
}

bool Strand::try_leave() noexcept {
  for (std::size_t users = users_.load(sync::relaxed);;) {
    const bool stays = (users & ~owned) == (one_user | refused);
    if (!users_.compare_exchange(users, users - (stays ? refused : one_user), sync::acq_rel)) continue;
    if (users == one_user) delete this;
    return !stays;
  }
}

// The pool is asked again, since the refusal may have been for a shortage that has passed.
void Strand::leave() noexcept {
  while (!try_leave()) {
    if (inbox_.load(sync::relaxed) != nullptr && post_turn() && try_hold()) reject_all();
  }
}

std::size_t Strand::backlog() const noexcept {
  // Acquire: the admission of each task that it counts.
  const std::uint64_t taken = taken_.load(sync::acquire);
  return std::min<std::size_t>(admitted_.load(sync::relaxed) - taken, capacity_);
}

bool Strand::admit() noexcept {
  if (capacity_ == unlimited) {
    admitted_.fetch_add(1, sync::relaxed);
    return true;
  }
  // Acquire and release: `taken_` is read after the count, and is no older than what earlier submitters saw.
  for (std::uint64_t admitted = admitted_.load(sync::acquire);;) {
    if (admitted - std::min(admitted, taken_.load(sync::relaxed)) >= capacity_) return false;
    if (admitted_.compare_exchange(admitted, admitted + 1, sync::acq_rel)) return true;
  }
}

Strand::Node* Strand::wrap(Task& task) {
  const Box box = Box::allocate(sizeof(Node), alignof(Node));
  if (!admit()) {
    box.free();
    throw_full(*pool_, capacity_);
  }
  Node* node = ::new (box.data()) Node(box);
  sync::prefetch_for_write(static_cast<char*>(box.data()) + prefetch_bytes);
  task.cell().move_to(node->task);
  task.cell().ops = nullptr;
  if (node->task.ops->kind == TaskOps::Kind::future) node->task.as<FutureState*>()->accepted_by(id_, true);
  return node;
}

std::exception_ptr Strand::push(Task& task) {
  if (pool_->state() != State::running) return rejection_of(*pool_);
  static_cast<void>(sync::ThreadSlot::own());  // So that the visit cannot throw.
  Node* node = wrap(task);
  if (Context::own().strand == id_) fed_itself_ = true;
  {
    // The task may destroy the SerialExecutor as soon as it is in the inbox.
    const sync::Visit visit(this);
    Node* newest = inbox_.load(sync::relaxed);
    do {
      node->next = newest;
    } while (!inbox_.compare_exchange(newest, node, sync::seq_cst));
    if (const std::int64_t cover = cover_.load(sync::seq_cst); cover > 0 || (cover & held) != 0)
      return nullptr;
    users_.fetch_add(one_user, sync::relaxed);
  }
  return start_for(node, task);
}

// Ends the caller's use. No other node can have the address `own`, whose chunk this thread is still cutting.
std::exception_ptr Strand::start_for(const Node* own, Task& task) noexcept {
  const std::exception_ptr refusal = post_turn();
  if (refusal) {
    users_.fetch_or(refused, sync::relaxed);
    if (try_leave()) return nullptr;
    if (try_hold()) reject_all(own, &task);
  }
  leave();
  return task ? refusal : nullptr;
}

// The caller is a user.
std::exception_ptr Strand::post_turn() noexcept {
  users_.fetch_add(one_user, sync::relaxed);
  Task turn;
  ::new (turn.cell().storage) Strand*(this);
  turn.cell().ops = &turn_ops;
  std::exception_ptr refusal = refusal_of(*pool_, [&] { return pool_->follow(turn, 0); });
  if (!refusal) {
    // Release: a submitter that relies on this turn finds it counted in the pool, should it `wait_idle`.
    cover_.fetch_add(one_turn, sync::release);
    return nullptr;
  }
  turn.cell().ops = nullptr;
  users_.fetch_sub(one_user, sync::relaxed);
  return refusal;
}

// Here, in `try_hold` and in `let_go`, `held` also hands `batch_` and all that the tasks did to the next
// holder.
bool Strand::begin_turn() noexcept {
  std::int64_t cover = cover_.load(sync::relaxed);
  // Release: as in `post_turn`, for a submitter that sees this turn before its poster has added it.
  while (!cover_.compare_exchange(cover, (cover - one_turn) | held, sync::acq_rel)) {
  }
  return (cover & held) == 0;
}

bool Strand::try_hold() noexcept { return (cover_.fetch_or(held, sync::acquire) & held) == 0; }

void Strand::let_go() noexcept { cover_.fetch_sub(held, sync::seq_cst); }

bool Strand::let_go_unless_more() noexcept {
  let_go();
  return inbox_.load(sync::seq_cst) == nullptr || !try_hold();
}

bool Strand::has_more() const noexcept { return batch_ != nullptr || inbox_.load(sync::relaxed) != nullptr; }

Strand::Node* Strand::pop() noexcept {
  if (!has_more()) return nullptr;
  if (batch_ == nullptr) {
    // Acquire: the nodes, from their submitters.
    for (Node* node = inbox_.exchange(nullptr, sync::acquire); node != nullptr;) {
      Node* older = std::exchange(node->next, batch_);
      batch_ = std::exchange(node, older);
    }
  }
  taken_.store(taken_.load(sync::relaxed) + 1, sync::release);
  return std::exchange(batch_, batch_->next);
}

void Strand::run(Node* node) noexcept {
  try {
    node->task.ops->run(node->task);
  } catch (...) {
    pool_->report(std::current_exception());
  }
  node->free();
}

// A holder that keeps up with a submitter fights it for the inbox's line, which slows both.
void Strand::let_submitters_get_ahead(std::size_t batch_size) noexcept {
  if (!std::exchange(fed_itself_, false) && batch_size < small_batch) sync::pause_for(catch_up_pause);
}

void Strand::serve() noexcept {
  // A turn that was handed back runs to the end, wherever its new owner calls it.
  const bool in_pool = pool_->on_own_worker();
  const Scoped strand(Context::own().strand, id_);
  const Scoped state(Context::own().state, nullptr);
  Slice slice;
  std::size_t batch_size = 0;
  do {
    while (has_more()) {
      if (in_pool && pool_->state() >= State::stop) return reject_all();
      run(pop());
      ++batch_size;
      if (!in_pool || !has_more()) continue;
      if (batch_ == nullptr) let_submitters_get_ahead(std::exchange(batch_size, 0));
      if (!slice.over()) continue;
      // After `shutdown` there is no next turn, and this one finishes what was accepted.
      if (const Stats stats = pool_->stats(); stats.queued == 0 || stats.state != State::running) continue;
      let_go();
      if (const bool posted = !post_turn(); posted || !try_hold()) return;
    }
  } while (!let_go_unless_more());
}

// The task in `spared` goes `back` to its submitter instead. Those without a future are reported, as one.
void Strand::reject_all(const Node* spared, Task* back) noexcept {
  bool unseen = false;
  do {
    while (Node* node = pop()) {
      Task task = Task::adopt(node->task);
      const bool is_spared = node == spared && !*back;
      node->free();
      if (is_spared) {
        *back = std::move(task);
      } else if (task.cell().ops->kind == TaskOps::Kind::future) {
        fail_unrun(task, *pool_, rejection_of(*pool_));
      } else {
        unseen = true;
      }
    }
  } while (!let_go_unless_more());
  if (unseen) pool_->report(rejection_of(*pool_));
}

}  // namespace creel::detail
