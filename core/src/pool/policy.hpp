#pragma once

#include <cstddef>

#include <creel/errors.hpp>
#include <creel/task.hpp>

#include "core/src/pool/door.hpp"
#include "core/src/pool/shared.hpp"
#include "core/src/pool/store.hpp"

namespace creel::detail {

/// What `execute` and `submit` do when a plain push has not worked: the rest of admission, then
/// `on_saturation`.
class Policy {
 public:
  Policy(Shared& shared, Store& store, Door& door, Executor& executor) noexcept
      : shared_(shared), store_(store), door_(door), executor_(executor) {}

  void execute(Task& task, std::size_t level);

 private:
  Door::Outcome evict_for(Door::Entry& entry);
  void refuse(Task& task);
  void run_here(Task& task) noexcept;
  [[noreturn]] void reject(RejectedError::Reason reason, const std::exception_ptr& cause = nullptr);

  Shared& shared_;
  Store& store_;
  Door& door_;
  Executor& executor_;
};

}  // namespace creel::detail
