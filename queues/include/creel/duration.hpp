#pragma once

#include <chrono>

namespace creel {

/// The type of every timeout. Any std::chrono duration converts to it without overflow, from negative to
/// hours::max(), and whole microseconds are exact.
using Duration = std::chrono::duration<double, std::micro>;

}  // namespace creel
