#pragma once

#include <functional>

#include <creel/options.hpp>
#include <creel/sizing/simulator.hpp>

namespace creel::sizing {

/// This machine: its usable CPUs, the median costs on a real pool, and the usual time slice. Takes about a
/// tenth of a second.
[[nodiscard]] Machine measure_machine();

/// Plays the load in real time on a real pool, with tasks that spin for their CPU time and then sleep. One
/// thread submits, and times count from when each task was due, so a late submit cannot hide.
/// `on_progress` is given, on that thread, the share of the tasks submitted. Bad input is
/// std::invalid_argument.
[[nodiscard]] Outcome replay(Load load, Options options, const std::function<void(double)>& on_progress = {});

}  // namespace creel::sizing
