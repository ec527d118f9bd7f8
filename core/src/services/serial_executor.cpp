#include <creel/serial_executor.hpp>

#include <exception>
#include <stdexcept>
#include <utility>

#include "core/src/services/refusal.hpp"
#include "core/src/services/strand.hpp"

namespace creel {

SerialExecutor::SerialExecutor(Executor& pool, std::size_t capacity) : pool_(*pool.pool()) {
  if (capacity == 0) throw std::invalid_argument("creel: a strand's capacity is 0; it must be at least 1");
  strand_ = new detail::Strand(pool.pool(), capacity);
}

SerialExecutor::~SerialExecutor() { strand_->close(); }

std::size_t SerialExecutor::backlog() const noexcept { return strand_->backlog(); }

void SerialExecutor::push_or_throw(Task& task) {
  if (const std::exception_ptr refusal = strand_->push(task)) std::rethrow_exception(refusal);
}

void SerialExecutor::push_or_fail(Task& task) {
  if (std::exception_ptr refusal = strand_->push(task)) detail::fail_unrun(task, pool_, std::move(refusal));
}

}  // namespace creel
