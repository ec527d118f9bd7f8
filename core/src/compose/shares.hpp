#pragma once

#include <cstdint>
#include <memory>

#include <creel/detail/box.hpp>
#include <creel/sync/platform.hpp>

namespace creel::detail {

/// Deals out the numbers below some count, each once, to participants who steal from each other.
///
/// A share's word says all there is to know about it, so a compare-and-swap that meets an old value again is
/// still right, and no operation needs an order. A stolen range is for a moment in no share: a participant
/// may then give up early, but the thief will finish it.
class Shares {
 public:
  /// Throws std::bad_alloc.
  Shares(std::uint32_t participants, std::uint32_t count)
      : box_(Box::allocate(participants * sizeof(Share), alignof(Share))), size_(participants) {
    const auto cut = [=](std::uint64_t part) {
      return static_cast<std::uint32_t>(part * count / participants);
    };
    for (std::uint32_t i = 0; i < size_; ++i) std::construct_at(&share(i), Range{cut(i), cut(i + 1)});
  }
  Shares(const Shares&) = delete;
  Shares& operator=(const Shares&) = delete;
  ~Shares() {
    std::destroy_n(&share(0), size_);
    box_.free();
  }

  [[nodiscard]] std::uint32_t size() const noexcept { return size_; }

  /// False if every share was seen empty. That ends the participant's calls.
  [[nodiscard]] bool take(std::uint32_t participant, std::uint32_t& number) noexcept {
    const Range own = Range::of(share(participant).word.fetch_add(1, sync::relaxed));
    number = own.begin;
    return !own.empty() || steal(participant, number);
  }

 private:
  struct Range {
    std::uint32_t begin;
    std::uint32_t end;

    static Range of(std::uint64_t word) noexcept {
      return {static_cast<std::uint32_t>(word), static_cast<std::uint32_t>(word >> 32)};
    }
    [[nodiscard]] std::uint64_t word() const noexcept { return std::uint64_t{end} << 32 | begin; }
    [[nodiscard]] bool empty() const noexcept { return begin >= end; }
    [[nodiscard]] std::uint32_t middle() const noexcept { return begin + (end - begin) / 2; }
  };

  struct alignas(sync::padding) Share {
    explicit Share(Range range) noexcept : word(range.word()) {}
    sync::Atomic<std::uint64_t> word;  // The owner moves `begin`, and thieves move `end`.
  };

  [[nodiscard]] Share& share(std::uint32_t index) const noexcept {
    return static_cast<Share*>(box_.data())[index];
  }

  bool steal(std::uint32_t thief, std::uint32_t& number) noexcept {
    for (std::uint32_t step = 1; step < size_; ++step) {
      sync::Atomic<std::uint64_t>& victim = share((thief + step) % size_).word;
      for (std::uint64_t word = victim.load(sync::relaxed); !Range::of(word).empty();) {
        const Range range = Range::of(word);
        if (!victim.compare_exchange(word, Range{range.begin, range.middle()}.word(), sync::relaxed))
          continue;
        number = range.middle();
        share(thief).word.store(Range{number + 1, range.end}.word(), sync::relaxed);
        return true;
      }
    }
    return false;
  }

  Box box_;
  std::uint32_t size_;
};

}  // namespace creel::detail
