// Not a rival but a floor: the least that a FIFO for many submitters and workers can do. It has one
// compare-and-swap a side, and no admission, growth, sleep, stats or shutdown.

#include "bench/pools/bare.hpp"

#include <array>
#include <atomic>
#include <new>
#include <stdexcept>
#include <thread>
#include <vector>

#include <creel/sync/platform.hpp>

#include "bench/pools/pool_of.hpp"

namespace creel::bench {
namespace {

/// A ring that never checks for room. The Tally notices if it is overrun.
class BarePool {
 public:
  explicit BarePool(std::size_t workers) {
    while (workers_.size() < workers)
      workers_.emplace_back([this](const std::stop_token& stop) { work(stop); });
  }

  template <class F>
  void execute([[maybe_unused]] F task) {
    if constexpr (sizeof(F) > sizeof(Callable)) {
      throw std::invalid_argument("the bare pool holds only callables of two words");
    } else {
      std::uint64_t ticket = tail_.load(std::memory_order_relaxed);
      while (!tail_.compare_exchange_weak(ticket, ticket + 1)) {
      }
      Slot& slot = ring_[ticket % slots];
      ::new (slot.callable.data()) F(task);
      slot.run = [](const Callable& callable) {
        (*std::launder(reinterpret_cast<const F*>(callable.data())))();
      };
      slot.mark.store(ticket + 1, std::memory_order_release);
    }
  }

 private:
  using Callable = std::array<std::uint64_t, 2>;
  struct Slot {
    Callable callable{};
    void (*run)(const Callable&) = nullptr;
    std::atomic<std::uint64_t> mark;
  };

  static constexpr std::size_t slots = std::size_t{1} << 18;

  void work(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      std::uint64_t ticket = head_.load(std::memory_order_relaxed);
      const Slot& slot = ring_[ticket % slots];
      if (slot.mark.load(std::memory_order_acquire) != ticket + 1) {
        sync::cpu_relax();
      } else if (head_.compare_exchange_weak(ticket, ticket + 1)) {
        slot.run(slot.callable);
      }
    }
  }

  std::vector<Slot> ring_{slots};
  alignas(sync::padding) std::atomic<std::uint64_t> tail_;
  alignas(sync::padding) std::atomic<std::uint64_t> head_;
  std::vector<std::jthread> workers_;
};

}  // namespace

std::unique_ptr<Pool> make_bare(std::size_t workers) { return make_pool<BarePool>(workers); }

}  // namespace creel::bench
