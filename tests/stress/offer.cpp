#include "stress/offer.hpp"

#include <array>
#include <chrono>
#include <optional>
#include <utility>

namespace creel::stress {
namespace {

/// Fits in a queue's slot.
struct Small {
  std::uint64_t operator()() const { return work->perform(token.run()); }

  Token token;
  Work* work;
};
static_assert(fits_inline<Small>);

/// Needs a box, and checks that nothing else was put into it.
template <std::size_t Bytes, std::size_t Alignment>
struct alignas(Alignment) Large : Small {
  Large(Small small, std::uint64_t pattern, bool throws) : Small(std::move(small)), move_throws(throws) {
    filling.fill(pattern);
  }
  // NOLINTNEXTLINE(performance-noexcept-move-constructor, bugprone-exception-escape)
  Large(Large&& other)
      : Small(other.move_throws ? throw MoveError() : static_cast<Small&&>(other)), filling(other.filling) {}

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): it wraps that one.
  std::uint64_t operator()() const {
    check(reinterpret_cast<std::uintptr_t>(this) % Alignment == 0, "a callable is aligned");
    for (const std::uint64_t word : filling) check(word == filling.front(), "a callable stays intact");
    return Small::operator()();
  }

  bool move_throws = false;
  std::array<std::uint64_t, Bytes / 8> filling;
};

template <class Callable>
bool offer_as(Executor& pool, Priority priority, Callable callable, Entry& entry, Dice& dice) {
  const Duration timeout = std::chrono::microseconds(dice.one_in(8) ? dice.scale(300) : 0);
  bool accepted = true;
  switch (dice.between(0, 5)) {
    case 0:
      accepted = pool.try_execute_for(priority, std::move(callable), timeout);
      break;
    case 1:
      if (auto future = pool.try_submit_for(priority, std::move(callable), timeout)) {
        entry.future = std::move(*future);
      } else {
        accepted = false;
      }
      break;
    case 2:
    case 3:
      entry.future = pool.submit(priority, std::move(callable));
      break;
    default:
      pool.execute(priority, std::move(callable));
  }
  // NOLINTNEXTLINE(bugprone-use-after-move)
  entry.require(accepted != static_cast<bool>(callable.token),
                "a callable is moved from unless a try_ fails");
  return accepted;
}

}  // namespace

bool offer(Executor& pool, std::size_t levels, Work& work, Entry& entry, Dice& dice) {
  const Scene scene(Scene::Kind::submit, &entry);
  const Priority priority(dice.between(0, levels - 1));
  Small small{Token(entry), &work};
  if (!dice.one_in(4)) return offer_as(pool, priority, std::move(small), entry, dice);
  const bool throws = dice.one_in(16);
  if (dice.one_in(8))
    return offer_as(pool, priority, Large<2400, 8>(std::move(small), entry.seed, throws), entry, dice);
  return offer_as(pool, priority, Large<80, 64>(std::move(small), entry.seed, throws), entry, dice);
}

}  // namespace creel::stress
