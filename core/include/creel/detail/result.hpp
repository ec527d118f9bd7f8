#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include <creel/detail/callable.hpp>
#include <creel/detail/future_state.hpp>
#include <creel/errors.hpp>

namespace creel::detail {

/// A future's state with room for its value.
template <class T>
class Result : public FutureState {
 public:
  /// Keeps what `make` returns.
  template <class Make>
  void set_from(Make&& make) {
    if constexpr (std::is_void_v<T>) {
      make();
      value_.emplace();
    } else {
      value_.emplace(make());
    }
  }

  /// Only once ready.
  T take() {
    if (std::exception_ptr error = take_error()) std::rethrow_exception(std::move(error));
    if (!value_) throw CancelledError();
    if constexpr (!std::is_void_v<T>) return std::move(*value_);
  }

 private:
  struct Nothing {};
  using Stored = std::conditional_t<
      std::is_void_v<T>, Nothing,
      std::conditional_t<std::is_reference_v<T>, std::reference_wrapper<std::remove_reference_t<T>>, T>>;

  std::optional<Stored> value_;
};

/// What the future of a callable that returns R holds: an lvalue reference as it is, anything else by value.
template <class R>
using ValueOf = std::conditional_t<std::is_lvalue_reference_v<R>, R, std::remove_cvref_t<R>>;

/// The state of a task from `submit`, with the callable in the same allocation.
template <class F>
class Packaged final : public Result<ValueOf<CallResult<F>>> {
 public:
  template <class From>
  Packaged(std::in_place_t /*tag*/, From&& callable) : callable_(std::forward<From>(callable)) {}

 private:
  ~Packaged() override {}  // NOLINT(modernize-use-equals-default): that would be deleted, for the union.

  void call() override {
    this->set_from([this]() -> decltype(auto) { return call_task(callable_); });
  }
  void discard() noexcept override { std::destroy_at(std::addressof(callable_)); }

  union {
    F callable_;
  };
};

}  // namespace creel::detail
