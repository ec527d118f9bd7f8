#pragma once

#include <creel/detail/result.hpp>

namespace creel::detail {

/// A state with no callable. Its producer claims it, sets the outcome and calls `complete`.
template <class T>
class Pending final : public Result<T> {
  void call() override {}
  void discard() noexcept override {}
};

}  // namespace creel::detail
