#include "core/src/pool/callbacks.hpp"

#include <stdexcept>
#include <utility>

#include <creel/detail/pool.hpp>

#include "core/src/errors.hpp"

namespace creel::detail {

bool decorates_tasks(const Options& options) noexcept { return options.decorate || options.trace; }

Task decorate_task(const Options& options, Task task) {
  if (options.decorate) task = options.decorate(std::move(task));
  if (!task) throw std::invalid_argument("creel: decorate returned an empty task");
  return options.trace ? options.trace->observe(std::move(task)) : std::move(task);
}

void report_error(const Options& options, bool may_call, const std::exception_ptr& error) noexcept {
  if (!worth_reporting(error)) return;
  if (!may_call || !options.on_exception) return print_error(options.name.c_str(), error);
  try {
    options.on_exception(error);
  } catch (...) {
    print_error(options.name.c_str(), std::current_exception());
  }
}

}  // namespace creel::detail
