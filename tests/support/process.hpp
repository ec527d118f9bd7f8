#pragma once

// What the kernel and the build say about the test's own process.

#include <cstddef>

namespace creel::test {

#if defined(__SANITIZE_THREAD__) || defined(__SANITIZE_ADDRESS__)
inline constexpr bool sanitized = true;
#else
inline constexpr bool sanitized = false;
#endif

#ifdef CREEL_TEST_EMULATED
inline constexpr bool emulated = true;
#else
inline constexpr bool emulated = false;
#endif

/// Whether the process's memory and instructions are all the program's own.
inline constexpr bool native = !sanitized && !emulated;

/// A number of repetitions, cut to a tenth under a sanitizer or an emulator.
constexpr std::size_t scaled(std::size_t count) { return native ? count : count / 10; }

/// Waits for a moment at which every other thread sleeps: then whoever was about to block has blocked, and
/// whoever was woken has acted. Fails the test if none comes.
void await_quiet();

/// How many other threads are running, or waiting for a CPU.
[[nodiscard]] std::size_t runnable_threads();
[[nodiscard]] std::size_t thread_count();
/// The anonymous memory that the process has in RAM.
[[nodiscard]] std::size_t resident_bytes();

}  // namespace creel::test
