#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

// A histogram's buckets, laid out as HdrHistogram's: each doubling of the time is cut into equal steps. A
// bucket includes its upper end, as Prometheus's do.

namespace creel::detail::buckets {

/// One more bit halves the error and doubles the memory.
inline constexpr int step_bits = 5;
/// 2^47 ns are 39 hours. Longer times fall into the last bucket.
inline constexpr int range_bits = 47;
inline constexpr std::size_t count = std::size_t{range_bits - step_bits + 1} << step_bits;

[[nodiscard]] constexpr std::size_t index_of(std::uint64_t nanoseconds) noexcept {
  const std::uint64_t below = std::clamp<std::uint64_t>(nanoseconds, 1, std::uint64_t{1} << range_bits) - 1;
  const int shift = std::max(63 - std::countl_zero(below) - step_bits, 0);
  return (static_cast<std::size_t>(shift) << step_bits) + (below >> shift);
}

[[nodiscard]] constexpr std::uint64_t upper_end(std::size_t index) noexcept {
  const std::size_t shift = std::max<std::size_t>(index >> step_bits, 1) - 1;
  return (index - (shift << step_bits) + 1) << shift;
}

/// The time that stands for all in a bucket.
[[nodiscard]] constexpr std::uint64_t middle(std::size_t index) noexcept {
  return index == 0 ? 0 : (upper_end(index - 1) + 1 + upper_end(index)) / 2;
}

static_assert(index_of(UINT64_MAX) == count - 1 && upper_end(count - 1) == std::uint64_t{1} << range_bits);

}  // namespace creel::detail::buckets
