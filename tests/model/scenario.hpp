#pragma once

// What the models are written with. Their plain variables are checked for races like the rest.

#include <cstdint>
#include <functional>
#include <source_location>
#include <utility>

#include <creel/sync/platform.hpp>

#include "checker/catalog.hpp"
#include "checker/machine.hpp"
#include "checker/sites.hpp"

namespace creel::model {

inline void require(bool holds, const char* what,
                    std::source_location where = std::source_location::current()) noexcept {
  if (!holds) fail("not true: %s (%s:%u)", what, short_path(where.file_name()), where.line());
}

[[nodiscard]] inline bool maybe() noexcept { return choose(2) == 0; }

/// May let the other threads get far ahead.
inline void dawdle() noexcept {
  for (std::uint32_t turns = choose(3); turns > 0; --turns) give_way();
}

/// A thread that is joined at the end of its scope.
class Actor {
 public:
  explicit Actor(std::function<void()> body) : body_(std::move(body)), thread_(run, &body_, 0) {}
  Actor(const Actor&) = delete;
  Actor& operator=(const Actor&) = delete;
  ~Actor() { join(); }

  void join() noexcept { thread_.join(); }

 private:
  static void* run(void* body) {
    (*static_cast<std::function<void()>*>(body))();
    return nullptr;
  }

  std::function<void()> body_;
  sync::Thread thread_;
};

/// A count that threads wait for. It orders nothing, so it cannot make up for an order that creel lacks.
class Count {
 public:
  /// Returns the count before.
  std::uint32_t add() noexcept {
    const std::uint32_t before = count_.fetch_add(1, sync::relaxed);
    sync::futex_wake(&count_);
    return before;
  }
  [[nodiscard]] std::uint32_t get() const noexcept { return count_.load(sync::relaxed); }
  void await(std::uint32_t least) const noexcept {
    for (std::uint32_t seen = 0; (seen = get()) < least;) sync::futex_wait(count_, seen, Time::max());
  }
  /// A barrier.
  void meet(std::uint32_t parties) noexcept {
    add();
    await(parties);
  }

 private:
  sync::Atomic<std::uint32_t> count_;
};

}  // namespace creel::model
