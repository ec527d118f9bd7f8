#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <creel/sync/platform.hpp>

#include "queues/src/backend.hpp"
#include "queues/src/sync/spin.hpp"

namespace creel::queues {

/// A queue's tail: numbers the pushes, and settles their races with `close` and `recheck`.
/// docs/architecture.md gives the argument under "Submit against a retiring worker".
class Tickets {
 public:
  [[nodiscard]] std::uint64_t next() const noexcept { return word_.load(sync::seq_cst) / one; }

  /// Takes the next ticket if `admit(ticket)` agrees. The last call of `admit` had the ticket that was taken.
  template <class Admit>
  [[gnu::always_inline]] Push claim(Admit&& admit) {
    // One transfer in place of two, for the load and the swap, where a consumer has read the word.
    sync::prefetch_for_write(&word_);
    for (Careful careful;;) {
      // Acquire: `admit` sees what was written before the last `recheck`, and before the earlier claims.
      std::uint64_t word = word_.load(sync::acquire);
      if ((word & (closed | doubted)) != 0) [[unlikely]] {
        if ((word & closed) != 0) return Push::closed;
        if (careful.enter(careful_)) continue;
      }
      if (!admit(word / one)) return Push::refused;
      if (word_.compare_exchange(word, (word + one) & ~doubted, sync::seq_cst)) [[likely]]
        return Push::accepted;
      sync::back_off();
    }
  }

  /// Voids every answer of `admit` so far, but for the number of claims that it returns.
  [[nodiscard]] std::size_t recheck() noexcept {
    word_.fetch_or(doubted, sync::release);  // The new rule, to `claim`.
    return careful_.load(sync::seq_cst);
  }

  /// Orders nothing: the caller publishes it.
  void close() noexcept { word_.fetch_or(closed, sync::relaxed); }

 private:
  static constexpr std::uint64_t closed = 1;
  static constexpr std::uint64_t doubted = 2;
  static constexpr std::uint64_t one = 4;

  // A second `recheck` would leave a doubted word as it is, and so not fail a claim. That is counted instead.
  class Careful {
   public:
    Careful() = default;
    Careful(const Careful&) = delete;
    Careful& operator=(const Careful&) = delete;
    // Release: a `recheck` that no longer counts this claim sees its ticket.
    ~Careful() {
      if (count_ != nullptr) [[unlikely]]
        count_->fetch_sub(1, sync::release);
    }

    /// True the first time.
    bool enter(sync::Atomic<std::size_t>& count) noexcept {
      if (std::exchange(count_, &count) != nullptr) return false;
      count.fetch_add(1, sync::seq_cst);
      return true;
    }

   private:
    sync::Atomic<std::size_t>* count_ = nullptr;
  };

  // The next ticket, and two flags. `closed` is never cleared. `doubted` is cleared only by taking a ticket,
  // so a word without it never comes back.
  sync::Atomic<std::uint64_t> word_;
  sync::Atomic<std::size_t> careful_;
};

}  // namespace creel::queues
