#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <creel/stats.hpp>

namespace creel::detail {

/// The run state, the worker count and the two sizes, which admission and the workers read in one load.
///
///   running -> shutdown          shutdown(), or the Executor's destructor
///   running, shutdown -> stop    shutdown_now(), with `draining` set until it has emptied the queue
///   shutdown, stop -> tidying    the last thread has gone, and nobody is draining
///   tidying -> terminated        on_terminated has returned
///
/// A worker is counted from when its thread exists until it has decided to take no more tasks.
class Ctl {
 public:
  constexpr Ctl() = default;
  constexpr explicit Ctl(std::uint64_t word) noexcept : word_(word) {}

  [[nodiscard]] constexpr std::uint64_t word() const noexcept { return word_; }
  [[nodiscard]] constexpr std::size_t workers() const noexcept { return get(workers_field); }
  /// Sizes saturate at about half a million.
  [[nodiscard]] constexpr std::size_t core_size() const noexcept { return get(core_field); }
  [[nodiscard]] constexpr std::size_t max_size() const noexcept { return get(max_field); }
  [[nodiscard]] constexpr State state() const noexcept { return static_cast<State>(get(state_field)); }
  [[nodiscard]] constexpr bool draining() const noexcept { return get(draining_field) != 0; }

  /// Whether the admission rule accepts however many tasks are outstanding, which spares a submit asking it.
  [[nodiscard]] constexpr bool open() const noexcept { return get(open_field) != 0; }

  [[nodiscard]] constexpr bool running() const noexcept { return state() == State::running; }
  /// Whether a worker may go straight on to its next task.
  [[nodiscard]] constexpr bool calm() const noexcept { return !draining() && workers() <= max_size(); }

  [[nodiscard]] constexpr Ctl with_workers(std::size_t workers) const noexcept {
    return with(workers_field, workers);
  }
  [[nodiscard]] constexpr Ctl with_sizes(std::size_t core_size, std::size_t max_size) const noexcept {
    return with(core_field, core_size).with(max_field, max_size);
  }
  [[nodiscard]] constexpr Ctl with_state(State state) const noexcept {
    return with(state_field, static_cast<std::uint64_t>(state));
  }
  [[nodiscard]] constexpr Ctl with_draining(bool draining) const noexcept {
    return with(draining_field, draining ? 1 : 0);
  }

  [[nodiscard]] constexpr Ctl with_open(bool open) const noexcept { return with(open_field, open ? 1 : 0); }

  friend constexpr bool operator==(Ctl, Ctl) = default;

 private:
  struct Field {
    unsigned shift;
    std::uint64_t most;
  };
  static constexpr Field workers_field{0, 0x7ffff};
  static constexpr Field core_field{19, 0x7ffff};
  static constexpr Field max_field{38, 0x7ffff};
  static constexpr Field open_field{59, 1};
  static constexpr Field state_field{60, 7};
  static constexpr Field draining_field{63, 1};

  [[nodiscard]] constexpr std::uint64_t get(Field field) const noexcept {
    return word_ >> field.shift & field.most;
  }
  [[nodiscard]] constexpr Ctl with(Field field, std::uint64_t value) const noexcept {
    return Ctl((word_ & ~(field.most << field.shift)) | std::min(value, field.most) << field.shift);
  }

  std::uint64_t word_ = 0;
};

}  // namespace creel::detail
