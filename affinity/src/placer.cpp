#include <creel/detail/placer.hpp>

#include <array>
#include <limits>
#include <system_error>
#include <utility>

#include <creel/topology.hpp>

#include "mask.hpp"

namespace creel::detail {
namespace {

// How many workers, of all pools, are pinned to each CPU. Placer::take adds and Seat subtracts. The counts
// publish nothing, so every access is relaxed. With no lock and no destructor they outlast a fork and the
// statics; a forked child keeps clear of the CPUs where its parent's workers were.
constinit std::array<std::atomic<std::uint32_t>, max_cpus> pinned_workers{};

const CpuList& claim_least_used(const std::vector<CpuList>& offered) noexcept {
  for (;;) {
    const CpuList* best = &offered.front();
    std::uint32_t least = std::numeric_limits<std::uint32_t>::max();
    for (const CpuList& place : offered) {
      const std::uint32_t workers = pinned_workers[place.front()].load(std::memory_order_relaxed);
      if (workers < least) {
        least = workers;
        best = &place;
      }
    }
    if (pinned_workers[best->front()].compare_exchange_weak(least, least + 1, std::memory_order_relaxed)) {
      return *best;
    }
  }
}

}  // namespace

void Seat::bind() const {
  if (!cpus_) return;
  if (const std::error_code error = set_affinity_mask(*cpus_); error && placed_) {
    throw std::system_error(error, "creel: placement cannot bind a worker to CPU " + format_cpus(*cpus_));
  }
}

Placer::Placer(const Placement& placement) : Placer(places(placement)) {
  placed_ = placement.kind() != Placement::Kind::none;
}

Placer::Placer(std::vector<CpuList> offered)
    : places_(std::make_shared<const std::vector<CpuList>>(std::move(offered))) {}

Seat Placer::take() noexcept {
  Seat seat;
  const CpuList* place = &places_->front();
  if (placed_ && place->size() == 1) {
    place = &claim_least_used(*places_);
    seat.pinned_.reset(&pinned_workers[place->front()]);
  }
  seat.cpus_ = {places_, place};
  seat.placed_ = placed_;
  return seat;
}

}  // namespace creel::detail
