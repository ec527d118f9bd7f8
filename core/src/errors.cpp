#include <creel/errors.hpp>

#include <algorithm>
#include <cstdio>
#include <new>
#include <sstream>

#include <creel/detail/callable.hpp>
#include <creel/detail/pool.hpp>
#include <creel/future.hpp>

#include "core/src/errors.hpp"

namespace creel {
namespace {

const char* text_of(RejectedError::Reason reason) noexcept {
  if (reason == RejectedError::Reason::saturated) return "saturated";
  return reason == RejectedError::Reason::shut_down ? "shut down" : "no thread could start";
}

std::string rejection(RejectedError::Reason reason, std::string_view name, const Stats& stats,
                      std::string_view cause) {
  std::ostringstream text;
  text << "creel: pool '" << name << "' rejected a task: " << text_of(reason);
  if (!cause.empty()) text << " (" << cause << ')';
  text << " [" << stats << ']';
  return text.str();
}

}  // namespace

RejectedError::RejectedError(Reason reason, std::string_view pool_name, const Stats& stats,
                             std::string_view cause)
    : std::runtime_error(rejection(reason, pool_name, stats, cause)), reason_(reason), stats_(stats) {}

namespace detail {

void throw_empty_task() { throw std::invalid_argument("creel: the task is empty"); }

void throw_no_result() { throw std::logic_error("creel: the future is empty, or get has been called on it"); }

std::string describe(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& known) {
    return known.what();
  } catch (...) {
    return "not a std::exception";
  }
}

bool worth_reporting(const std::exception_ptr& error) noexcept {
  try {
    std::rethrow_exception(error);
  } catch (const CancelledError&) {
    return false;
  } catch (...) {
    return true;
  }
}

void print_error(const char* pool_name, const std::exception_ptr& error) noexcept {
  try {
    std::string line = "creel: uncaught exception";
    if (pool_name != nullptr) line += std::string(" in pool '") + pool_name + "'";
    line += ": " + describe(error);
    std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, ' ');
    std::fprintf(stderr, "%s\n", line.c_str());
  } catch (const std::bad_alloc&) {
    std::fputs("creel: uncaught exception, and no memory to describe it\n", stderr);
  }
}

}  // namespace detail
}  // namespace creel
