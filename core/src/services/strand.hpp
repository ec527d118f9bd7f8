#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>

#include <creel/detail/pool.hpp>
#include <creel/sync/platform.hpp>
#include <creel/task.hpp>

namespace creel::detail {

/// What a SerialExecutor and its turns share. A turn is a task of the pool that runs the strand's tasks.
///
/// Submitters push on a stack, the inbox. The strand's one holder takes the whole stack and reverses it. A
/// submitter that then sees neither a holder nor a queued turn posts a turn. Several may do so at once, and
/// a turn that finds the strand held just ends; so nobody relies on a submitter that has yet to act.
///
/// No task is left behind. A submitter writes `inbox_` and reads `cover_`; a holder that lets go writes
/// `cover_` and reads `inbox_`; all four are sequentially consistent. So a holder that the submitter saw sees
/// the task. A turn that it saw queued begins later, and either becomes the holder or finds one that has yet
/// to let go. A holder that gives way with tasks left posts a turn itself.
///
/// No accepted task is rejected. A submitter whose turn the pool refuses may have others' tasks in the inbox
/// beside its own. So it only leaves a flag, and the last turn or poster to leave acts on that: by then each
/// task that a turn covered has run.
class Strand {
 public:
  /// The caller owns it until `close`.
  Strand(std::shared_ptr<Pool> pool, std::size_t capacity) noexcept;
  Strand(const Strand&) = delete;
  Strand& operator=(const Strand&) = delete;
  void close() noexcept;

  /// Takes the task and returns null, or leaves it and returns why the pool refused. Throws RejectedError if
  /// the strand is full, and std::bad_alloc.
  [[nodiscard]] std::exception_ptr push(Task& task);
  [[nodiscard]] std::size_t backlog() const noexcept;

 private:
  struct Node;

  // `cover_` is `held`, plus `one_turn` for each turn that is queued. A turn is added after it is posted and
  // subtracted when it begins, so the count may be too low, even negative, but is never too high.
  static constexpr std::int64_t held = 1;
  static constexpr std::int64_t one_turn = 2;
  static const TaskOps turn_ops;

  // `users_` has `owned` until `close`, and `one_user` for each turn and each submitter that is posting one.
  // `refused` is set by a user, and cleared by the last.
  static constexpr std::size_t owned = 1;
  static constexpr std::size_t refused = 2;
  static constexpr std::size_t one_user = 4;

  ~Strand();
  /// False, having cleared the flag instead, for the last user after a refusal.
  [[nodiscard]] bool try_leave() noexcept;
  void leave() noexcept;

  [[nodiscard]] bool admit() noexcept;
  [[nodiscard]] Node* wrap(Task& task);
  [[nodiscard]] std::exception_ptr post_turn() noexcept;
  [[nodiscard]] std::exception_ptr start_for(const Node* own, Task& task) noexcept;

  [[nodiscard]] bool begin_turn() noexcept;
  [[nodiscard]] bool try_hold() noexcept;
  // The rest is the holder's. `serve` and `reject_all` let go.
  void let_go() noexcept;
  [[nodiscard]] bool let_go_unless_more() noexcept;
  [[nodiscard]] bool has_more() const noexcept;
  [[nodiscard]] Node* pop() noexcept;
  void run(Node* node) noexcept;
  void let_submitters_get_ahead(std::size_t batch_size) noexcept;
  void serve() noexcept;
  void reject_all(const Node* spared = nullptr, Task* back = nullptr) noexcept;

  const std::shared_ptr<Pool> pool_;
  const std::size_t capacity_;
  const std::uint64_t id_;

  // Written by submitters; and by the holder once for each batch, and as a turn begins and ends.
  alignas(sync::padding) sync::Atomic<Node*> inbox_;  // Newest first.
  sync::Atomic<std::uint64_t> admitted_;
  sync::Atomic<std::int64_t> cover_;
  sync::Atomic<std::size_t> users_{owned};

  // Written by the holder. Oldest first.
  alignas(sync::padding) Node* batch_ = nullptr;
  sync::Atomic<std::uint64_t> taken_;
  bool fed_itself_ = false;  // Since the last batch ended.
};

}  // namespace creel::detail
