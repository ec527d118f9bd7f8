#pragma once

#include <exception>

#include <creel/detail/pool.hpp>
#include <creel/task.hpp>

// What becomes of follow-up work that its pool will not take.

namespace creel::detail {

/// The RejectedError for a failed `Pool::follow`, or std::bad_alloc.
[[nodiscard]] std::exception_ptr rejection_of(const Pool& pool) noexcept;

/// Destroys a task that has a future, which then throws `error`. Keep no copy of that: ThreadSanitizer cannot
/// see an exception's reference count.
void fail_unrun(Task& task, Pool& pool, std::exception_ptr error) noexcept;

}  // namespace creel::detail
