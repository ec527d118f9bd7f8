#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include <creel/cpus.hpp>
#include <creel/placement.hpp>

namespace creel::detail {

/// One worker's hold on a place, which it gives back when destroyed. It may outlive its Placer.
class Seat {
 public:
  /// Holds no place, and binds nothing.
  Seat() = default;

  /// Moves the calling thread to the place. Throws std::system_error if the kernel refuses a placement;
  /// with Placement::none() it never throws.
  void bind() const;

  /// The CPUs of the place; empty if it holds none.
  [[nodiscard]] CpuList cpus() const { return cpus_ ? *cpus_ : CpuList{}; }

 private:
  friend class Placer;

  struct Leave {
    void operator()(std::atomic<std::uint32_t>* pinned) const noexcept {
      pinned->fetch_sub(1, std::memory_order_relaxed);
    }
  };

  std::shared_ptr<const CpuList> cpus_;
  // The count of workers pinned to the place's one CPU, this one included. Null for a wider place.
  std::unique_ptr<std::atomic<std::uint32_t>, Leave> pinned_;
  bool placed_ = false;
};

/// Hands the places of one pool to its workers.
class Placer {
 public:
  /// Keeps the calling thread's CPU mask. Throws std::invalid_argument if the placement does not fit in it.
  explicit Placer(const Placement& placement);
  /// Hands out the given result of creel::places.
  explicit Placer(std::vector<CpuList> offered);

  /// The first of the places with the fewest workers, counted over all pools of the process. Lock-free.
  [[nodiscard]] Seat take() noexcept;

  /// How many CPUs the workers may use in all.
  [[nodiscard]] std::size_t cpu_count() const noexcept { return places_->size() * places_->front().size(); }

 private:
  // One place of any width, or several of one CPU each.
  std::shared_ptr<const std::vector<CpuList>> places_;
  bool placed_ = true;
};

}  // namespace creel::detail
