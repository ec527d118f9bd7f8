#pragma once

// The places in the shipped code that name a memory order, and the one that is weakened for now.

#include <atomic>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "checker/machine.hpp"

namespace creel::model {

struct Site {
  /// From the top of the checkout.
  std::string_view file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  Op op = Op::load;
  std::memory_order order = std::memory_order_relaxed;

  friend auto operator<=>(const Site&, const Site&) = default;
};

struct Weakening {
  Site site;
  std::memory_order to;
};

/// The order that this step has, after any weakening.
[[nodiscard]] std::memory_order order_at(const Step& step) noexcept;
void weaken(const Weakening& weakening) noexcept;

/// The sites with more than a relaxed order that have run since the last call. Some may come twice.
[[nodiscard]] std::vector<Site> take_reached_sites();

/// Leaves out the checkout's own path.
[[nodiscard]] const char* short_path(const char* path) noexcept;

}  // namespace creel::model
