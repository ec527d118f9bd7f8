#pragma once

#include <coroutine>
#include <exception>
#include <memory>

#include <creel/detail/future_state.hpp>
#include <creel/detail/pool.hpp>

namespace creel::detail {

/// One `co_await`: brings a coroutine back, in a pool if it can. It lives in the coroutine's frame.
class Suspension : private Continuation {
 public:
  /// `state` is null for a coroutine that does not return a Future.
  struct Coroutine {
    std::coroutine_handle<> handle;
    FutureState* state = nullptr;
  };

 protected:
  ~Suspension() = default;

  // Both return false if the coroutine is to go on at once. After true it may already be running elsewhere.
  [[nodiscard]] bool suspend_until(Coroutine coroutine, FutureState& awaited);
  [[nodiscard]] bool suspend_to(Coroutine coroutine, const std::weak_ptr<Pool>& pool);
  /// Throws what kept the coroutine from its pool.
  void check();

 private:
  class Turn;

  void prepare_turn(Pool& pool);
  [[nodiscard]] bool send_turn() noexcept;
  void drop_turn() noexcept;
  void fire() noexcept final;
  void resume() noexcept;

  Coroutine coroutine_;
  std::weak_ptr<Pool> pool_;
  Turn* turn_ = nullptr;
  std::exception_ptr error_;
};

}  // namespace creel::detail
