#include "core/src/pool/callbacks.hpp"

#include <stdexcept>
#include <utility>

#include "core/src/errors.hpp"
#include "core/src/services/stopwatch.hpp"

namespace creel::detail {

bool decorates_tasks(const Options& options) noexcept {
  return options.decorate || options.timings || options.trace;
}

void decorate_task(const Pool& pool, const Options& options, Task& task) {
  if (options.decorate) task = options.decorate(std::move(task));
  if (!task) throw std::invalid_argument("creel: decorate returned an empty task");
  if (options.timings) pool.stopwatch()->time(task, pool.id());
  if (options.trace) task = options.trace->observe(std::move(task));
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
