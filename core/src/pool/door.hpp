#pragma once

#include <cstddef>
#include <exception>

#include <creel/detail/pool.hpp>
#include <creel/sync/deadline.hpp>
#include <creel/task.hpp>

#include "core/src/pool/crew.hpp"
#include "core/src/pool/shared.hpp"
#include "core/src/pool/store.hpp"
#include "queues/src/sync/line.hpp"

namespace creel::detail {

/// Every way into the pool but the plain push: starting a worker, waiting for room, going beyond the
/// capacity.
class Door {
 public:
  enum class [[nodiscard]] Outcome { accepted, saturated, shut_down, no_thread };

  /// One task on its way in. Once that is accepted its `ops` is null.
  struct Entry {
    TaskCell& task;
    std::size_t level;
    /// Why a thread could not start.
    std::exception_ptr start_error{};
  };

  Door(Shared& shared, Store& store, Crew& crew) noexcept : shared_(shared), store_(store), crew_(crew) {}

  /// Whether a new submit must go behind a blocked one.
  [[nodiscard]] bool must_queue_up() const noexcept { return shared_.options.fair && !line_.looks_empty(); }
  /// Throws std::invalid_argument for a level that the queue lacks.
  void check(std::size_t level) const {
    if (level >= shared_.options.queue.levels()) [[unlikely]]
      throw_no_level(level);
  }

  /// Follows the admission rule, and `fair`. Never waits for room.
  Outcome enter(Entry& entry);
  /// As `enter`, but where the pool is saturated the task is accepted all the same.
  Outcome force(Entry& entry);
  /// For an entry that has found the pool saturated.
  Outcome wait_for_room(Entry& entry, sync::Deadline deadline);

  [[nodiscard]] bool try_execute(Offer& offer, std::size_t level, sync::Deadline deadline);
  [[nodiscard]] bool follow(Task& task, std::size_t level);

  /// Tells `on_exception` of a hook or a setting that failed a start, for which no submit will throw.
  void report_start_error(const Entry& entry) noexcept;

 private:
  [[noreturn]] void throw_no_level(std::size_t level) const;
  Outcome attempt(Entry& entry, bool beyond_capacity);
  Outcome spin_for_room(Entry& entry, sync::Deadline deadline);
  [[nodiscard]] bool deep() const noexcept;

  Shared& shared_;
  Store& store_;
  Crew& crew_;
  alignas(sync::padding) sync::Line line_;
};

}  // namespace creel::detail
