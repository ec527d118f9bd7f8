#pragma once

// What tests ask of a pool and its tasks.

#include <gtest/gtest.h>

#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include <creel/executor.hpp>

namespace creel::test {

/// Whether the pool's stats now have each of these fields, as in "active=2 queued=0".
[[nodiscard]] testing::AssertionResult shows(const Executor& pool, const std::string& fields);
/// Waits until they do.
[[nodiscard]] testing::AssertionResult comes_to(const Executor& pool, const std::string& fields);

/// Whether `call` throws a RejectedError with this reason.
[[nodiscard]] testing::AssertionResult is_rejected(RejectedError::Reason reason,
                                                   const std::function<void()>& call);

/// The message of the Error that `call` throws.
template <class Error>
[[nodiscard]] std::string message_of(const std::function<void()>& call) {
  try {
    call();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

/// A task that does nothing, and one that throws a std::runtime_error saying "boom".
inline void nothing() {}
[[noreturn]] void boom();

/// Words that threads write down, in their order. Declare it before the pool.
class Log {
 public:
  void add(const std::string& word);
  /// The words so far, with spaces between them.
  [[nodiscard]] std::string text() const;

  /// A task that adds the word.
  [[nodiscard]] std::function<void()> task(std::string word);
  /// An `on_exception` that adds each exception's message.
  [[nodiscard]] std::function<void(std::exception_ptr)> handler();

 private:
  mutable std::mutex mutex_;
  std::string text_;
};

/// Counts what happens to each of a number of items. Declare it before the pool.
class Fates {
  struct Counts {
    std::atomic<int> fates{0};
    std::atomic<int> destructions{0};
  };

 public:
  /// A move-only task. Calling it records a fate.
  class Item {
   public:
    explicit Item(Counts& counts) noexcept : counts_(&counts) {}
    Item(Item&& other) noexcept : counts_(std::exchange(other.counts_, nullptr)) {}
    ~Item() {
      if (counts_ != nullptr) counts_->destructions.fetch_add(1, std::memory_order_relaxed);
    }
    void operator()() const noexcept { counts_->fates.fetch_add(1, std::memory_order_relaxed); }

   private:
    Counts* counts_;
  };

  explicit Fates(std::size_t items) : counts_(items) {}

  [[nodiscard]] Item item(std::size_t index) { return Item(counts_.at(index)); }
  /// Records a fate other than being called.
  void record(std::size_t index) { counts_.at(index).fates.fetch_add(1, std::memory_order_relaxed); }
  /// Whether every item has had one fate, and has been destroyed once.
  [[nodiscard]] testing::AssertionResult one_each() const;

 private:
  std::vector<Counts> counts_;
};

/// A pointer whose last copy calls `action`: a capture with a destructor.
[[nodiscard]] std::shared_ptr<void> on_destruction(std::function<void()> action);

}  // namespace creel::test
