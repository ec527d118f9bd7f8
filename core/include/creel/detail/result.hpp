#pragma once

#include <functional>
#include <optional>
#include <type_traits>
#include <utility>

#include <creel/detail/future_state.hpp>
#include <creel/errors.hpp>

namespace creel::detail {

/// A future's state with room for its value.
template <class T>
class Result : public FutureState {
 public:
  using Value = T;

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

  /// The value where it lies. Only if it has succeeded.
  [[nodiscard]] std::add_rvalue_reference_t<T> value() noexcept {
    if constexpr (!std::is_void_v<T>)
      return std::move(*value_);  // NOLINT(bugprone-unchecked-optional-access)
  }

  /// Only once ready.
  T take() {
    if (std::exception_ptr error = take_error()) std::rethrow_exception(std::move(error));
    if (!value_) throw CancelledError();
    return value();
  }

 private:
  struct Nothing {};
  using Stored = std::conditional_t<
      std::is_void_v<T>, Nothing,
      std::conditional_t<std::is_reference_v<T>, std::reference_wrapper<std::remove_reference_t<T>>, T>>;

  [[nodiscard]] bool has_value() const noexcept final { return value_.has_value(); }

  std::optional<Stored> value_;
};

}  // namespace creel::detail
