#include <creel/sizing/outcome.hpp>

#include <algorithm>
#include <numeric>

namespace creel::sizing {

Distribution summarise(std::vector<Duration> times) {
  if (times.empty()) return {};
  const Duration mean = std::accumulate(times.begin(), times.end(), Duration{}) / times.size();
  const auto rank = [&](std::ptrdiff_t percent) {
    return times.begin() + (std::ssize(times) * percent - 1) / 100;
  };
  std::nth_element(times.begin(), rank(50), times.end());
  const Duration p50 = *rank(50);
  std::nth_element(rank(50), rank(99), times.end());
  return {mean, p50, *rank(99), *std::max_element(rank(99), times.end())};
}

}  // namespace creel::sizing
