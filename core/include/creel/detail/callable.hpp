#pragma once

#include <concepts>
#include <functional>
#include <stop_token>
#include <type_traits>
#include <utility>

#include <creel/this_task.hpp>

namespace creel::detail {

template <class F, class... Args>
concept CallableWith = std::is_invocable_v<F, Args...> || std::is_invocable_v<F&, Args...>;

/// A task is called once, so as an rvalue if it allows that.
template <class F, class... Args>
decltype(auto) call_once(F& callable, Args&&... args) {
  if constexpr (std::is_invocable_v<F, Args...>) {
    return std::invoke(std::move(callable), std::forward<Args>(args)...);
  } else {
    return std::invoke(callable, std::forward<Args>(args)...);
  }
}

/// std::bind's results swallow any argument, and would get a stop state that they may never use.
template <class F>
concept TakesToken = (!std::is_bind_expression_v<F> || !CallableWith<F>) && CallableWith<F, std::stop_token>;

template <class F>
decltype(auto) call_task(F& callable) {
  if constexpr (TakesToken<F>) {
    return call_once(callable, this_task::stop_token());
  } else {
    return call_once(callable);
  }
}

template <class F>
using CallResult = decltype(call_task(std::declval<std::decay_t<F>&>()));

[[noreturn]] void throw_empty_task();

/// Throws std::invalid_argument for a null pointer, or for an empty std::function or its like.
template <class F>
void require_callable(const F& callable) {
  if constexpr (std::is_pointer_v<F> ||
                (std::is_class_v<F> && !std::is_convertible_v<F, bool> &&
                 std::is_constructible_v<F, std::nullptr_t> && std::is_constructible_v<bool, const F&>)) {
    if (!callable) throw_empty_task();
  }
}

}  // namespace creel::detail
