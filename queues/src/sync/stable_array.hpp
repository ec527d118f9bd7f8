#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <memory>

#include <creel/sync/platform.hpp>

namespace creel::sync {

/// A lock-free array that only grows. Its items never move or die before it does, so an index that was once
/// valid can be followed at any time. Bucket b holds `First << b` items.
template <class T, std::uint32_t First = 4>
class StableArray {
 public:
  constexpr StableArray() = default;
  StableArray(const StableArray&) = delete;
  StableArray& operator=(const StableArray&) = delete;
  ~StableArray() {
    for (Atomic<T*>& bucket : buckets_) delete[] bucket.load(relaxed);
  }

  /// Sequentially consistent with `append`, so a scan that misses an item comes before all use of that item.
  [[nodiscard]] std::uint32_t size() const noexcept { return size_.load(seq_cst); }

  [[nodiscard]] T& operator[](std::uint32_t index) const noexcept {
    const std::uint32_t bucket = bucket_of(index);
    return buckets_[bucket].load(relaxed)[index + First - (First << bucket)];
  }

  /// Adds one default-constructed item and returns its index. Throws std::bad_alloc.
  std::uint32_t append() {
    std::uint32_t index = size();
    do {
      provide(bucket_of(index));
    } while (!size_.compare_exchange(index, index + 1, seq_cst));
    return index;
  }

  /// Makes `index` valid.
  T& reach(std::uint32_t index) {
    while (size() <= index) append();
    return (*this)[index];
  }

 private:
  static std::uint32_t bucket_of(std::uint32_t index) noexcept {
    return static_cast<std::uint32_t>(31 - std::countl_zero(index / First + 1));
  }

  void provide(std::uint32_t bucket) {
    T* seen = buckets_[bucket].load(acquire);
    if (seen != nullptr) return;
    auto items = std::make_unique<T[]>(std::size_t{First} << bucket);
    // Publishes the constructed items to other appenders; readers get them through `size_`.
    if (buckets_[bucket].compare_exchange(seen, items.get(), acq_rel))
      items.release();  // NOLINT(bugprone-unused-return-value)
  }

  Atomic<std::uint32_t> size_;
  std::array<Atomic<T*>, 24> buckets_{};
};

}  // namespace creel::sync
