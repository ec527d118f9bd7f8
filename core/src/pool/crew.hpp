#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include <creel/detail/task_cell.hpp>
#include <creel/sync/platform.hpp>

#include "core/src/pool/shared.hpp"
#include "core/src/pool/store.hpp"
#include "core/src/pool/thread_setup.hpp"

namespace creel::detail {

/// What a worker's thread does between its hooks.
class Job {
 public:
  virtual ~Job() = default;
  /// Runs `first`, unless its `ops` is null, then tasks from the queue. Returns once `Crew::retire` has
  /// agreed.
  virtual void run(TaskCell& first) noexcept = 0;
};

/// The pool's threads: starts, counts, retires and joins them, and terminates the pool after the last.
/// docs/architecture.md gives the argument under "Submit against a retiring worker".
class Crew {
 public:
  using MakeJob = std::function<std::unique_ptr<Job>(std::size_t index)>;

  enum class [[nodiscard]] Start { started, not_needed, failed };
  enum class Reason { idle, excess, shutdown };

  Crew(Shared& shared, Store& store, ThreadSetup setup, MakeJob make_job);

  /// Starts a worker with this task, if the admission rule still says so. On failure sets `error`, and leaves
  /// the task alone.
  Start start_with(TaskCell& task, Waiver waiver, std::exception_ptr& error) noexcept;
  /// Starts the core workers and waits until they are up. Throws what kept one from starting.
  void prestart();
  /// Starts workers for the queued tasks, as far as the sizes and the growth order allow.
  void start_for_backlog() noexcept;

  /// Takes the calling worker out of the count, if its reason still holds.
  [[nodiscard]] bool retire(Reason reason) noexcept;

  /// Terminates a pool that has shut down and has no thread left.
  void try_terminate() noexcept;
  /// Once the pool has terminated, waits until its threads are gone.
  void join() noexcept;

 private:
  struct Post;

  template <class Needed>
  Start start(TaskCell* first, bool wait_until_up, Needed needed);
  std::unique_ptr<Post> create_thread(std::size_t index, bool wait_until_up);
  std::size_t take_index(std::unique_lock<sync::Mutex>& lock);
  void leave_index(std::size_t index) noexcept;

  static void* thread_main(void* argument) noexcept;
  void set_up(Post& post);
  void depart(Post& post) noexcept;

  Shared& shared_;
  Store& store_;
  ThreadSetup setup_;
  MakeJob make_job_;

  // Held through each start, so that a worker is counted only once it exists, yet max is never passed.
  sync::Mutex start_mutex_;
  // Under `Shared::mutex`. An index is taken from before its thread is created until after its last hook.
  std::vector<bool> taken_;
  std::size_t threads_ = 0;
  // Each thread that ends joins the one before it, so joining this one joins all.
  sync::Thread last_ended_;
};

}  // namespace creel::detail
