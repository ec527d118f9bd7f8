#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <stop_token>

#include <creel/detail/context.hpp>
#include <creel/detail/future_state.hpp>
#include <creel/detail/pool.hpp>
#include <creel/duration.hpp>
#include <creel/sync/latch.hpp>

// All that touches a std::stop_token is inline, so that the user's ThreadSanitizer sees it.

namespace creel::detail {

/// Stops when the task is cancelled, or its pool stops.
class TaskStop final : public StopLink {
 public:
  explicit TaskStop(const std::stop_token& pool) : from_pool_(pool, Request{&source_}) {}

  void request() noexcept override { source_.request_stop(); }
  [[nodiscard]] std::stop_token token() const noexcept { return source_.get_token(); }

 private:
  struct Request {
    std::stop_source* source;
    void operator()() const noexcept { source->request_stop(); }
  };

  std::stop_source source_;
  std::stop_callback<Request> from_pool_;
};

}  // namespace creel::detail

namespace creel::this_task {

/// The token that `shutdown_now` and the task's `Future::cancel` stop. Outside a task it never stops.
[[nodiscard]] inline std::stop_token stop_token() {
  const detail::Context& context = detail::Context::own();
  std::stop_token of_pool =
      context.pool != nullptr ? context.pool->stop_source().get_token() : std::stop_token();
  if (context.state == nullptr) return of_pool;
  if (context.state->stop_link() == nullptr)
    context.state->set_stop_link(std::make_unique<detail::TaskStop>(of_pool));
  return static_cast<detail::TaskStop*>(context.state->stop_link())->token();
}

/// Sleeps, and returns true. Once the task has been asked to stop, returns false at once.
inline bool sleep_for(Duration time) {
  sync::Latch stopped;
  const std::stop_callback wake(stop_token(), [&stopped] { stopped.open(); });
  return !stopped.wait(sync::Deadline::after(time));
}

/// The calling worker's index: from 0, below the max size that the pool had when it started, and unique among
/// the pool's workers. Empty on any other thread.
[[nodiscard]] inline std::optional<std::size_t> worker_index() noexcept {
  return detail::Context::own().worker_index;
}

}  // namespace creel::this_task
