#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <variant>
#include <vector>

#include <creel/sizing/tuner.hpp>

namespace creel::advice {

using Progress = std::function<void(double)>;

/// What one pool does with one load.
struct Prediction {
  sizing::Demand demand;
  sizing::Machine machine;
  Options options;  ///< With defaults filled in.
  sizing::Outcome outcome;
};

/// The recommended pool at a multiple of the load.
struct LoadPoint {
  double speed = 1;
  sizing::Outcome outcome;
};

/// The recommended pool with another max, at the load itself and at the goal's headroom.
struct SizePoint {
  std::size_t max = 0;
  sizing::Outcome at_load;
  sizing::Outcome at_headroom;
};

/// The start of a load, simulated and then played on a real pool.
struct Verification {
  sizing::Demand demand;
  std::size_t cpus = 0;
  sizing::Outcome predicted;
  sizing::Outcome measured;
};

struct Recommendation {
  sizing::Sizes sizes;
  sizing::Outcome predicted;
  std::vector<LoadPoint> by_load{};  ///< From half the load to twice, the headroom included.
  std::optional<SizePoint> one_fewer{};
  std::optional<Verification> verification{};
};

/// The tuner's answer, with its evidence.
struct Advice {
  sizing::Demand demand;
  sizing::Distribution task_times;
  sizing::Machine machine;
  sizing::Goal goal;
  std::variant<Recommendation, sizing::Limit> answer;
};

/// Tunes, and simulates the neighbours of the answer.
[[nodiscard]] Advice advise(sizing::Load load, const sizing::Goal& goal, const sizing::Machine& machine,
                            const Progress& on_progress);

/// Simulates and replays the tasks that arrive within `length`, on the machine that this runs on.
[[nodiscard]] Verification verify(sizing::Load load, const sizing::Sizes& chosen, const sizing::Machine& here,
                                  Duration length, const Progress& on_progress);

/// Pools from about half the chosen max to twice it, the chosen one included.
[[nodiscard]] std::vector<SizePoint> vary_max(sizing::Load load, const Advice& advice,
                                              const sizing::Sizes& chosen, const Progress& on_progress);

}  // namespace creel::advice
