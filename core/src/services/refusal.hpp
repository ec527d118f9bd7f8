#pragma once

#include <exception>
#include <new>

#include <creel/detail/pool.hpp>
#include <creel/task.hpp>

// What becomes of follow-up work that its pool will not take.

namespace creel::detail {

/// The RejectedError for a failed `Pool::follow`, or std::bad_alloc.
[[nodiscard]] std::exception_ptr rejection_of(const Pool& pool) noexcept;

/// Null if `follow()`, a call of the pool's, accepts its task. Otherwise the reason why not.
template <class Follow>
[[nodiscard]] std::exception_ptr refusal_of(const Pool& pool, Follow follow) noexcept try {
  return follow() ? nullptr : rejection_of(pool);
} catch (const std::bad_alloc&) {
  return std::current_exception();
}

/// Destroys a task whose cell holds a `FutureState*`. The future then throws `error`. Keep no copy of that:
/// ThreadSanitizer cannot see an exception's reference count.
void fail_unrun(Task& task, Pool& pool, std::exception_ptr error) noexcept;

}  // namespace creel::detail
