#pragma once

#include <exception>

#include <creel/detail/pool.hpp>
#include <creel/options.hpp>
#include <creel/task.hpp>

// The calls that a pool makes to the callables in its options, for each task or error.

namespace creel::detail {

/// Whether `decorate_task` does anything.
[[nodiscard]] bool decorates_tasks(const Options& options) noexcept;
void decorate_task(const Pool& pool, const Options& options, Task& task);

/// Calls `on_exception`, if there is one and it `may_call`; otherwise prints.
void report_error(const Options& options, bool may_call, const std::exception_ptr& error) noexcept;

}  // namespace creel::detail
