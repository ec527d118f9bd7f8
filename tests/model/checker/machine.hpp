#pragma once

// The machine that a model runs on. Its threads are Relacy's fibers, and one seed makes all its choices.

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <source_location>
#include <string>

namespace creel::model {

using Time = std::chrono::nanoseconds;

/// In one run, with those that have ended and one that the checker keeps for itself.
inline constexpr int most_threads = 8;

struct Failure {
  std::uint64_t seed = 0;
  /// Empty if every run passed.
  std::string reason;
};

/// Runs `body` once for each of `runs` seeds, up to the first failure. `trace` prints every step.
[[nodiscard]] Failure explore(void (*body)(), std::uint64_t first_seed, std::uint64_t runs,
                              bool trace = false);

// The rest is for the threads of a run.

/// Ends the run. Takes printf's arguments.
[[noreturn, gnu::format(printf, 1, 2)]] void fail(const char* format, ...) noexcept;
/// A number below `limit`.
[[nodiscard]] std::uint32_t choose(std::uint32_t limit) noexcept;

enum class Op { load, store, exchange, compare_exchange, add, bit_or, bit_and };

struct Step {
  Op op;
  std::memory_order order;
  std::uint64_t operand = 0;
  std::uint64_t expected = 0;
  /// Empty for the standard library's atomics.
  std::source_location where{};
};

/// Performs an atomic operation, and returns the value that it read.
std::uint64_t perform(const void* address, std::size_t size, const Step& step) noexcept;

/// As the futex calls, and they order nothing. A deadline over a second away never comes, so a lost wake-up
/// is a deadlock rather than a delay.
bool wait(const void* word, std::uint32_t expected, Time deadline) noexcept;
void wake(const void* word) noexcept;

/// Each reading is up to a whole spin later than the last.
[[nodiscard]] Time now() noexcept;
/// Puts the calling thread behind all others.
void give_way() noexcept;

/// Returns the new thread's number.
int start_thread(void (*body)(void*), void* argument) noexcept;
void join_thread(int thread) noexcept;
[[nodiscard]] int current_thread() noexcept;

/// Makes and destroys the objects of one type that last for a whole run.
struct Variable {
  std::size_t size;
  void* (*make)();
  void (*destroy)(void*);
};
/// The calling thread's own object, or the one that all share.
[[nodiscard]] void* instance(const Variable& variable, bool per_thread) noexcept;

}  // namespace creel::model
