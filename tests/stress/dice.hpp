#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>

namespace creel::stress {

/// Random choices that one seed repeats on every platform, as the standard distributions would not. The
/// generator is Steele, Lea and Flood's SplitMix64.
class Dice {
 public:
  constexpr explicit Dice(std::uint64_t seed = 0) noexcept : state_(seed) {}

  std::uint64_t next() noexcept {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
  }

  /// Both ends included.
  std::uint64_t between(std::uint64_t least, std::uint64_t most) noexcept {
    return least + next() % (most - least + 1);
  }
  /// From 1 to `most`, with every order of magnitude as likely as another.
  std::uint64_t scale(std::uint64_t most) noexcept {
    return between(1, most >> between(0, static_cast<std::uint64_t>(std::bit_width(most)) - 1));
  }
  /// Never true for odds of 0.
  bool one_in(std::uint64_t odds) noexcept { return odds != 0 && next() % odds == 0; }

  template <class T>
  T pick(std::initializer_list<T> choices) noexcept {
    return choices.begin()[next() % choices.size()];
  }

 private:
  std::uint64_t state_;
};

}  // namespace creel::stress
