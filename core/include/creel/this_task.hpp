#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <utility>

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
  /// From now on that pool's `shutdown_now` stops this, and no other's. A coroutine may change pools.
  void follow(const Pool* pool) noexcept {
    if (pool == nullptr || std::exchange(pool_id_, pool->id()) == pool->id()) return;
    from_pool_.emplace(pool->stop_source().get_token(), Request{&source_});
  }

  void request() noexcept override { source_.request_stop(); }
  [[nodiscard]] std::stop_token token() const noexcept { return source_.get_token(); }

 private:
  struct Request {
    std::stop_source* source;
    // On a copy: a callback may end the task, and this object with it.
    void operator()() const noexcept { std::stop_source(*source).request_stop(); }
  };

  std::stop_source source_;
  std::optional<std::stop_callback<Request>> from_pool_;
  std::uint64_t pool_id_ = 0;
};

}  // namespace creel::detail

namespace creel::this_task {

/// The token that `shutdown_now` and the task's `Future::cancel` stop. Outside a task it never stops.
[[nodiscard]] inline std::stop_token stop_token() {
  const detail::Context& context = detail::Context::own();
  if (context.state == nullptr)
    return context.pool != nullptr ? context.pool->stop_source().get_token() : std::stop_token();
  if (context.state->stop_link() == nullptr)
    context.state->set_stop_link(std::make_unique<detail::TaskStop>());
  auto& stop = *static_cast<detail::TaskStop*>(context.state->stop_link());
  stop.follow(context.pool);
  return stop.token();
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
