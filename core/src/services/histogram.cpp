#include <creel/timings.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <stdexcept>
#include <string>
#include <utility>

#include "core/src/services/buckets.hpp"

namespace creel {
namespace {

Duration time_of(std::size_t bucket) noexcept {
  return std::chrono::duration<std::uint64_t, std::nano>(detail::buckets::middle(bucket));
}

}  // namespace

Histogram::Histogram(std::vector<std::uint64_t> buckets, Duration sum) noexcept
    : buckets_(std::move(buckets)), sum_(sum) {}

std::uint64_t Histogram::count() const noexcept {
  return std::accumulate(buckets_.begin(), buckets_.end(), std::uint64_t{0});
}

Duration Histogram::quantile(double q) const {
  if (!(q >= 0 && q <= 1))
    throw std::invalid_argument("creel: the quantile is " + std::to_string(q) + "; it must be from 0 to 1");
  const double rank = std::max(std::ceil(q * static_cast<double>(count())), 1.0);
  std::uint64_t seen = 0;
  for (std::size_t i = 0; i < buckets_.size(); ++i) {
    seen += buckets_[i];
    if (static_cast<double>(seen) >= rank) return time_of(i);
  }
  return Duration::zero();
}

std::uint64_t Histogram::count_up_to(Duration limit) const noexcept {
  std::uint64_t seen = 0;
  for (std::size_t i = 0; i < buckets_.size() && time_of(i) <= limit; ++i) seen += buckets_[i];
  return seen;
}

}  // namespace creel
