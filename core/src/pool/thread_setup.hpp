#pragma once

#include <csignal>
#include <cstddef>

#include <creel/detail/placer.hpp>
#include <creel/options.hpp>

namespace creel::detail {

/// Gives each worker the settings of the thread that made the pool, not those of the thread that started it.
class ThreadSetup {
 public:
  /// Throws std::invalid_argument for a placement that the calling thread's mask does not allow.
  explicit ThreadSetup(const Options& options);

  /// The usable CPUs of the thread that made the pool.
  [[nodiscard]] std::size_t cpus() const noexcept { return cpus_; }
  [[nodiscard]] Seat take_seat() noexcept { return placer_.take(); }

  /// Sets the calling thread's name, signal mask and nice value. Throws std::system_error if the kernel
  /// refuses `options.nice`.
  void apply(const Options& options, std::size_t index) const;

 private:
  Placer placer_;
  std::size_t cpus_;
  sigset_t signals_{};
  int nice_;
};

}  // namespace creel::detail
