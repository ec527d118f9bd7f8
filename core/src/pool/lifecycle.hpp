#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <vector>

#include <creel/sync/deadline.hpp>
#include <creel/task.hpp>

#include "core/src/pool/crew.hpp"
#include "core/src/pool/shared.hpp"
#include "core/src/pool/store.hpp"

namespace creel::detail {

/// The calls that change or wait for the pool as a whole. Executor has their contracts.
class Lifecycle {
 public:
  Lifecycle(Shared& shared, Store& store, Crew& crew) noexcept
      : shared_(shared), store_(store), crew_(crew) {}

  /// Does what `prestart` asks. If this throws, no thread is left.
  void open();
  [[nodiscard]] bool wait_idle(sync::Deadline deadline);
  void resize(std::size_t core_size, std::size_t max_size);
  void shutdown() noexcept;
  [[nodiscard]] std::vector<Task> shutdown_now();
  [[nodiscard]] bool await_termination(sync::Deadline deadline);
  void close() noexcept;

  /// Whether `close` has seen the pool to its end. The options' callables may then refer to what is gone.
  [[nodiscard]] bool closed() const noexcept { return closed_.load(sync::relaxed); }

 private:
  [[nodiscard]] bool waits_for_caller() const noexcept;
  void forbid_self_wait(const char* call) const;
  bool until_idle(sync::Deadline deadline) noexcept;
  bool until_terminated(sync::Deadline deadline) noexcept;
  [[nodiscard]] bool begin_drain(std::vector<Task>& unrun);
  void drain(std::vector<Task>& unrun) noexcept;
  void wake_everybody() noexcept;

  Shared& shared_;
  Store& store_;
  Crew& crew_;
  const std::uint32_t forks_ = sync::fork_count();
  sync::Atomic<bool> closed_;
};

}  // namespace creel::detail
