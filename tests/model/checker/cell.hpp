#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>

#include "checker/machine.hpp"
#include "checker/relacy.hpp"

namespace creel::model {

/// One atomic object's recent values. Relacy decides which of them a load may read and what it then
/// synchronises with. Where its rules are those of C++11, this brings them to C++20.
class Cell {
 public:
  void reset(std::uint64_t value) noexcept {
    for (Record& record : data_.history_) record.busy_ = false;
    data_.current_index_ = rl::atomic_history_size;
    Record& first = data_.history_[0];
    first = Record{};
    first.busy_ = true;
    std::ranges::fill(first.first_seen_order_, ~rl::timestamp_t{0});
    values_[0] = value;
  }

  [[nodiscard]] std::uint64_t newest() const noexcept {
    return values_[data_.current_index_ % rl::atomic_history_size];
  }

  /// Takes the load half of `order`.
  std::uint64_t load(std::memory_order order) noexcept {
    if (order == std::memory_order_seq_cst) return seen_by_all(thread().atomic_load_seq_cst(&data_));
    return values_[acquires(order) ? thread().atomic_load_acquire(&data_)
                                   : thread().atomic_load_relaxed(&data_)];
  }

  std::uint64_t load_newest(std::memory_order order) noexcept {
    if (order == std::memory_order_seq_cst) return seen_by_all(thread().atomic_load_seq_cst_rmw(&data_));
    return values_[acquires(order) ? thread().atomic_load_acquire_rmw(&data_)
                                   : thread().atomic_load_relaxed_rmw(&data_)];
  }

  void store(std::uint64_t value, std::memory_order order) noexcept {
    const unsigned index = order == std::memory_order_seq_cst   ? thread().atomic_store_seq_cst(&data_)
                           : order == std::memory_order_release ? thread().atomic_store_release(&data_)
                                                                : thread().atomic_store_relaxed(&data_);
    values_[index] = value;
    // A store ends a release sequence, even one that its own thread began.
    for (int i = 0; i < most_threads; ++i)
      data_.history_[index].acq_rel_order_[i] =
          order == std::memory_order_relaxed ? 0 : thread().acq_rel_order_[i];
  }

  /// The write of a read-modify-write.
  void modify(std::uint64_t value, std::memory_order order) noexcept {
    bool aba = false;
    values_[order == std::memory_order_seq_cst   ? thread().atomic_rmw_seq_cst(&data_, aba)
            : order == std::memory_order_acq_rel ? thread().atomic_rmw_acq_rel(&data_, aba)
            : order == std::memory_order_release ? thread().atomic_rmw_release(&data_, aba)
            : order == std::memory_order_acquire ? thread().atomic_rmw_acquire(&data_, aba)
                                                 : thread().atomic_rmw_relaxed(&data_, aba)] = value;
  }

 private:
  using Data = rl::atomic_data_impl<most_threads>;
  using Record = Data::history_record;

  static rl::thread_info_base& thread() noexcept { return *rl::ctx().threadx_; }
  static bool acquires(std::memory_order order) noexcept {
    return order != std::memory_order_relaxed && order != std::memory_order_release;
  }

  // No later sequentially consistent load reads anything older than this one did.
  std::uint64_t seen_by_all(unsigned index) noexcept {
    data_.history_[index].seq_cst_ = true;
    return values_[index];
  }

  Data data_;
  std::array<std::uint64_t, rl::atomic_history_size> values_{};
};

}  // namespace creel::model
