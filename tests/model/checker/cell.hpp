#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>

#include "checker/machine.hpp"
#include "checker/relacy.hpp"

namespace creel::model {

/// One atomic object's recent values. Relacy decides which of them a load may read and what it then
/// synchronises with. Where its rules are stronger than those of C++20, this loosens them.
///
/// Relacy takes the order in which it runs sequentially consistent operations for their total order, so such
/// a load sees every such write that has run. That hides a missing acquire before the load. Here a write goes
/// at the end of the total order, and a load as early as happens-before and coherence allow. A load of the
/// thread's own plain store is not placed at all, since processors serve it from the store buffer.
class Cell {
 public:
  /// Relacy starts this thread last. It is kept out of use, and its entry in each vector clock holds the
  /// latest place in the total order that happens before.
  static constexpr int spare_thread = 1;

  void reset(std::uint64_t value) noexcept {
    for (Record& record : data_.history_) record.busy_ = false;
    data_.current_index_ = history;
    Record& first = data_.history_[0];
    first = Record{};
    first.busy_ = true;
    std::ranges::fill(first.first_seen_order_, ~rl::timestamp_t{0});
    values_ = {};
    values_[0].bits = value;
  }

  [[nodiscard]] std::uint64_t newest() const noexcept { return values_[newest_index()].bits; }

  /// Takes the load half of `order`, as does `load_newest`.
  std::uint64_t load(std::memory_order order) noexcept {
    if (order != std::memory_order_seq_cst)
      return values_[acquires(order) ? thread().atomic_load_acquire(&data_)
                                     : thread().atomic_load_relaxed(&data_)]
          .bits;
    for (std::size_t i = 0; i < history; ++i) data_.history_[i].seq_cst_ = values_[i].first_use <= place();
    return place_load(thread().atomic_load_seq_cst(&data_));
  }

  std::uint64_t load_newest(std::memory_order order) noexcept {
    if (order == std::memory_order_seq_cst) return place_load(thread().atomic_load_seq_cst_rmw(&data_));
    return values_[acquires(order) ? thread().atomic_load_acquire_rmw(&data_)
                                   : thread().atomic_load_relaxed_rmw(&data_)]
        .bits;
  }

  void store(std::uint64_t bits, std::memory_order order) noexcept {
    Value value = place_write(bits, order);
    if (order != std::memory_order_seq_cst) value.buffered_by = &thread();
    const bool releases = order != std::memory_order_relaxed;
    const unsigned index =
        releases ? thread().atomic_store_release(&data_) : thread().atomic_store_relaxed(&data_);
    values_[index] = value;
    // Since C++20 a store ends a release sequence, even one that its own thread began.
    for (int i = 0; i < most_threads; ++i)
      data_.history_[index].acq_rel_order_[i] = releases ? thread().acq_rel_order_[i] : 0;
  }

  /// The write of a read-modify-write.
  void modify(std::uint64_t bits, std::memory_order order) noexcept {
    const Value value = place_write(bits, order);
    bool aba = false;
    values_[order == std::memory_order_relaxed   ? thread().atomic_rmw_relaxed(&data_, aba)
            : order == std::memory_order_release ? thread().atomic_rmw_release(&data_, aba)
            : order == std::memory_order_acquire ? thread().atomic_rmw_acquire(&data_, aba)
                                                 : thread().atomic_rmw_acq_rel(&data_, aba)] = value;
  }

 private:
  using Data = rl::atomic_data_impl<most_threads>;
  using Record = Data::history_record;
  using Place = rl::timestamp_t;
  static constexpr std::size_t history = rl::atomic_history_size;

  /// With the places of the sequentially consistent operations that wrote or read it.
  struct Value {
    std::uint64_t bits = 0;
    Place first_use = ~Place{0};
    Place last_use = 0;
    /// Of the write, and of every use of an older value. A load of this value comes after them.
    Place begins = 0;
    const rl::thread_info_base* buffered_by = nullptr;
  };

  static rl::thread_info_base& thread() noexcept { return *rl::ctx().threadx_; }
  static Place& place() noexcept { return thread().acq_rel_order_[spare_thread]; }
  static bool acquires(std::memory_order order) noexcept {
    return order != std::memory_order_relaxed && order != std::memory_order_release;
  }

  [[nodiscard]] std::size_t newest_index() const noexcept { return data_.current_index_ % history; }

  std::uint64_t place_load(std::size_t index) noexcept {
    Value& value = values_[index];
    if (value.buffered_by == &thread()) return value.bits;
    place() = std::max(place(), value.begins);
    value.first_use = std::min(value.first_use, place());
    value.last_use = std::max(value.last_use, place());
    while (index != newest_index()) {
      Value& newer = values_[index = (index + 1) % history];
      newer.begins = std::max(newer.begins, place());
    }
    return value.bits;
  }

  Value place_write(std::uint64_t bits, std::memory_order order) noexcept {
    static Place end = 1;  // Where Relacy's clocks start.
    const Value& old = values_[newest_index()];
    if (order != std::memory_order_seq_cst)
      return {.bits = bits, .begins = std::max(old.begins, old.last_use)};
    place() = ++end;
    return {bits, end, end, end};
  }

  Data data_;
  std::array<Value, history> values_{};
};

}  // namespace creel::model
