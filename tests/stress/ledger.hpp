#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <creel/executor.hpp>

#include "stress/dice.hpp"
#include "stress/verdict.hpp"

namespace creel::stress {

/// What can happen to a task. Each happens at most once.
enum class Mark {
  refused,      ///< Its submit or its future threw RejectedError, or its `try_` call said no.
  unbuilt,      ///< Its submit threw something else.
  handled,      ///< It went to the custom saturation handler.
  discarded,    ///< It was destroyed, unrun, within its submit.
  caller_ran,   ///< It ran within its submit.
  handed_back,  ///< It came out of `shutdown_now`.
  cancelled,    ///< `cancel` returned true.
  ran,
  threw,
  error_seen,  ///< Its exception came out of `get` or reached `on_exception`.
  collected,   ///< Somebody called `get`.
  destroyed,
};

/// One task's line in the ledger. The marks are relaxed, so they hide no race from ThreadSanitizer; the plain
/// fields are there for it to find one.
class Entry {
 public:
  void mark(Mark event) noexcept;
  [[nodiscard]] bool has(Mark event) const noexcept {
    return (marks_.load(std::memory_order_relaxed) & bit(event)) != 0;
  }
  /// As `check`, and prints the marks.
  void require(bool kept, const char* promise,
               std::source_location where = std::source_location::current()) const;

  /// Calls `get` on the future, and checks what comes out against the marks.
  void collect();
  /// Cancels the future if it is shared, and checks what `cancel` promises.
  void cancel();

  /// Written by the submitter. It decides what the task does.
  std::uint64_t seed = 0;
  /// Written by the task, which also returns it.
  std::uint64_t result = 0;
  Future<std::uint64_t> future;
  /// Once this is set, any thread may wait for the future or cancel it.
  std::atomic<bool> shares_future{false};

 private:
  static constexpr std::uint32_t bit(Mark event) noexcept { return 1U << static_cast<unsigned>(event); }

  std::atomic<std::uint32_t> marks_{0};
};

/// What a task throws.
struct TaskError {
  Entry* entry;
};

/// Says where the calling thread is, for as long as it lives, so that a task can tell how it met its fate.
class Scene {
 public:
  enum class Kind { task, submit, handler, hand_back };

  explicit Scene(Kind where, Entry* subject = nullptr) noexcept;
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;
  ~Scene();

  /// Null outside any.
  [[nodiscard]] static const Scene* innermost() noexcept;

  const Kind kind;
  /// The task that is being submitted.
  Entry* const entry;

 private:
  const Scene* outer_;
};

/// The part of a callable that stands for its task: it marks the run and the destruction, and notices if the
/// pool moves it by copying its bytes.
class Token {
 public:
  explicit Token(Entry& entry) noexcept : entry_(&entry) {}
  Token(Token&& other) noexcept : entry_(std::exchange(other.entry_, nullptr)) { other.check_in_place(); }
  ~Token();

  /// False once it has been moved from.
  explicit operator bool() const noexcept { return entry_ != nullptr; }
  /// Marks the task as run.
  [[nodiscard]] Entry& run() const noexcept;

 private:
  void check_in_place() const noexcept { check(self_ == this, "a callable is moved by its own constructor"); }

  Entry* entry_;
  const Token* self_ = this;
};

/// Every task of a round.
class Ledger {
 public:
  explicit Ledger(std::size_t tasks) : entries_(tasks) {}

  /// The next unused entry, or null.
  [[nodiscard]] Entry* open() noexcept {
    const std::size_t number = opened_.fetch_add(1, std::memory_order_relaxed);
    return number < entries_.size() ? &entries_[number] : nullptr;
  }
  [[nodiscard]] std::size_t number_of(const Entry& entry) const noexcept {
    return static_cast<std::size_t>(&entry - entries_.data());
  }

  /// `last` or one of the entries shortly before it, whose task may well be in motion.
  [[nodiscard]] Entry& recent(const Entry& last, Dice& dice) noexcept {
    const std::size_t count = number_of(last) + 1;
    return entries_[count - dice.scale(std::min<std::size_t>(count, 64))];
  }

  /// Once the pools are gone: checks that every callable was destroyed, every future completed and every
  /// exception seen. Returns the entries that were used.
  [[nodiscard]] std::span<const Entry> close();
  /// Closes the ledger. Each task had one fate that the policy allows, and the pool's last stats agree.
  void audit(const SaturationPolicy& policy, const Stats& stats);

 private:
  std::vector<Entry> entries_;
  std::atomic<std::size_t> opened_{0};
};

}  // namespace creel::stress
