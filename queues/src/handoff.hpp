#pragma once

#include <cstddef>

#include "queues/src/backend.hpp"
#include "queues/src/priority.hpp"

namespace creel::queues {

/// The queue of a pool without capacity. An item is admitted only while a worker is free, so it just crosses
/// one slot on its way to that worker, which is spinning or is woken from its futex. From then on it is the
/// worker's: it does not count as waiting, and `sift` never shows it. Only what was let in beyond the
/// capacity waits.
template <Item T>
class Handoff : public PriorityLanes<T> {
 public:
  explicit Handoff(std::size_t /*levels*/) : PriorityLanes<T>(2) {}

  template <class Admit, class Fill>
  Push push(Route route, Admit&& admit, Fill&& fill) {
    return PriorityLanes<T>::push(Route{route.beyond_capacity ? overflow : handed}, admit, fill);
  }

  template <class Judge>
  void sift(std::size_t /*level*/, Judge&& judge) noexcept {
    PriorityLanes<T>::sift(overflow, judge);
  }

  [[nodiscard]] std::size_t waiting() const noexcept { return this->lane(overflow).size(); }
  void warm() { this->lane(handed).warm(); }

 private:
  static constexpr std::size_t overflow = 0;
  static constexpr std::size_t handed = 1;
};

}  // namespace creel::queues
