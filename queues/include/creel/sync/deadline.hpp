#pragma once

#include <compare>

#include <creel/duration.hpp>
#include <creel/sync/platform.hpp>

namespace creel::sync {

/// A moment on the monotonic clock. A timeout becomes one of these once, at the edge of the API.
class Deadline {
 public:
  constexpr explicit Deadline(Time time) noexcept : time_(time) {}

  static constexpr Deadline never() noexcept { return Deadline(Time::max()); }
  static constexpr Deadline past() noexcept { return Deadline(Time::zero()); }

  /// A timeout that is not above zero has passed, and one of over a century never does.
  static Deadline after(Duration timeout) noexcept {
    if (!(timeout > Duration::zero())) return past();
    if (timeout > std::chrono::years(100)) return never();
    return Deadline(now() + std::chrono::ceil<Time>(timeout));
  }

  [[nodiscard]] constexpr Time time() const noexcept { return time_; }
  [[nodiscard]] bool passed() const noexcept {
    return *this == past() || (*this != never() && now() >= time_);
  }

  friend constexpr auto operator<=>(Deadline, Deadline) = default;

 private:
  Time time_;
};

}  // namespace creel::sync
