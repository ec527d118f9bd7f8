#pragma once

#include <utility>

#include <creel/detail/callable.hpp>

namespace creel::detail {

class FutureState;
class Timetable;
class Booking;

/// A delayed task's link to its timetable. It lies beside the callable, so that a `cancel`, which destroys
/// that, also takes the task off the timetable.
class Alarm {
 public:
  /// Until it is added to a timetable, `where` follows the alarm as it is moved into the future's state.
  explicit Alarm(Alarm*& where) noexcept : where_(&where) { where = this; }
  Alarm(Alarm&& other) noexcept : where_(other.where_), timetable_(std::exchange(other.timetable_, nullptr)) {
    if (timetable_ == nullptr) *where_ = this;
  }
  ~Alarm() {
    if (timetable_ != nullptr) leave();
  }

 private:
  friend class Timetable;
  friend class Booking;

  void leave() noexcept;

  Alarm** where_;
  Timetable* timetable_ = nullptr;
  // Under the timetable's mutex. While there is a booking, this holds the producer's reference to the state.
  Booking* booking_ = nullptr;
  FutureState* state_ = nullptr;
};

template <class F>
struct Delayed {
  template <class From>
  Delayed(From&& from, Alarm*& where) : callable(std::forward<From>(from)), alarm(where) {}

  decltype(auto) operator()() { return call_task(callable); }

  F callable;
  Alarm alarm;
};

}  // namespace creel::detail
