#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <creel/stats.hpp>

#include "oracle/step.hpp"
#include "stress/dice.hpp"

namespace creel::oracle {

/// Draws the steps of one pool's life from a seed.
class Generator {
 public:
  explicit Generator(std::uint64_t seed);

  [[nodiscard]] Step first() const { return New{options_}; }
  /// The step for a pool that has settled like this. Empty when the pool has terminated and the steps are
  /// used up.
  [[nodiscard]] std::optional<Step> next(const Stats& stats, const std::vector<Fate>& fates);

 private:
  std::optional<Step> draw(const Stats& stats, const std::vector<Fate>& fates);
  std::optional<Step> release(const std::vector<Fate>& fates);
  [[nodiscard]] bool rules_differ(const Stats& stats) const;

  stress::Dice dice_;
  Options options_;
  std::size_t steps_left_;
  std::uint64_t submit_percent_;
};

}  // namespace creel::oracle
