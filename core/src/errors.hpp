#pragma once

#include <exception>
#include <string>

namespace creel::detail {

/// An exception's `what`, or a stand-in if it has none.
[[nodiscard]] std::string describe(const std::exception_ptr& error);

/// CancelledError is an outcome that somebody chose, and is never reported.
[[nodiscard]] bool worth_reporting(const std::exception_ptr& error) noexcept;

}  // namespace creel::detail
