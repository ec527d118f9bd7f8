#pragma once

#include <algorithm>
#include <cstddef>

#include <creel/options.hpp>

namespace creel {

/// What the admission rule looks at. A task is outstanding from its acceptance until it has finished.
struct AdmissionInput {
  bool running = true;  ///< False once the pool has shut down.
  std::size_t workers = 0;
  std::size_t outstanding = 0;
  std::size_t core_size = 0;
  std::size_t max_size = 0;
  std::size_t capacity = 0;             ///< Of the queue: 0 for a handoff, or `unlimited`.
  Growth growth = Growth::queue_first;  ///< `automatic` counts as `queue_first`.
};

/// What happens to a submitted task.
enum class [[nodiscard]] Admission {
  reject,        ///< The pool has shut down.
  start_worker,  ///< A new worker starts with this task.
  accept,        ///< An idle worker or a free place in the queue takes it.
  saturated,     ///< The saturation policy decides.
};

/// Whether the workers that exist, and the queue, have room for one more task.
[[nodiscard]] constexpr bool has_room(const AdmissionInput& in) noexcept {
  const std::size_t workers = std::min(in.workers, in.max_size);
  return workers > 0 && (in.outstanding < workers || in.outstanding - workers < in.capacity);
}

/// The admission rule. If it accepts, it also accepts with fewer tasks outstanding, so an upper bound on
/// `outstanding` is enough to accept.
constexpr Admission admit(const AdmissionInput& in) noexcept {
  if (!in.running) return Admission::reject;
  if (in.workers < in.core_size || in.workers == 0) return Admission::start_worker;
  if (in.workers >= in.max_size) return has_room(in) ? Admission::accept : Admission::saturated;
  if (in.growth == Growth::threads_first && in.outstanding >= in.workers) return Admission::start_worker;
  return has_room(in) ? Admission::accept : Admission::start_worker;
}

}  // namespace creel
