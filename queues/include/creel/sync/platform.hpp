#pragma once

// Everything that the lock-free protocols ask of the processor and the kernel. The model checker replaces
// this header and platform.cpp, and so runs the shipped protocols unchanged.

#include <pthread.h>

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <utility>

// Null unless the program is linked with ThreadSanitizer.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" [[gnu::weak]] void __tsan_acquire(void* addr);
extern "C" [[gnu::weak]] void __tsan_release(void* addr);
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace creel::sync {

/// Data that different threads write stays this far apart. x86-64 fetches lines in pairs, and some ARM64
/// cores have lines of this size.
inline constexpr std::size_t padding = 128;

/// Slots in one segment of a queue. More make segment changes rarer; fewer keep an idle pool small.
inline constexpr std::uint32_t segment_slots = 512;
/// Segments that are mapped at once: with 64-byte slots, one huge page.
inline constexpr std::uint32_t slab_segments = 64;

using Order = std::memory_order;
inline constexpr Order relaxed = std::memory_order_relaxed;
inline constexpr Order acquire = std::memory_order_acquire;
inline constexpr Order release = std::memory_order_release;
inline constexpr Order acq_rel = std::memory_order_acq_rel;
inline constexpr Order seq_cst = std::memory_order_seq_cst;

[[nodiscard, gnu::always_inline]] inline bool under_tsan() noexcept { return __tsan_acquire != nullptr; }

/// Runs a hot path with all its calls inlined and, unless the program has ThreadSanitizer, with the notes
/// below compiled out.
template <class Body>
[[gnu::always_inline]] inline void run_hot(Body body) {
  if (under_tsan()) [[unlikely]]
    return [body]() __attribute__((noinline, cold)) { body(); }();
  body();
}

/// Tells ThreadSanitizer, if the program has it, of an ordering that it cannot see.
[[gnu::always_inline]] inline void note_release(const void* address) noexcept {
  if (under_tsan()) [[unlikely]]
    __tsan_release(const_cast<void*>(address));
}
[[gnu::always_inline]] inline void note_acquire(const void* address) noexcept {
  if (under_tsan()) [[unlikely]]
    __tsan_acquire(const_cast<void*>(address));
}

/// An atomic whose every operation names its order, and stays visible to ThreadSanitizer when creel was
/// compiled without it. An acquire is noted after the operation, so one that lets another thread free the
/// atomic may only release.
template <class T>
class Atomic {
 public:
  constexpr Atomic() noexcept = default;
  constexpr explicit Atomic(T value) noexcept : value_(value) {}

  [[nodiscard, gnu::always_inline]] T load(Order order) const noexcept {
    return after(order, value_.load(order));
  }
  [[gnu::always_inline]] void store(T value, Order order) noexcept { before(order).store(value, order); }
  [[gnu::always_inline]] T exchange(T value, Order order) noexcept {
    return after(order, before(order).exchange(value, order));
  }
  /// Never fails spuriously. A failure loads `expected` with the load half of `order`.
  [[gnu::always_inline]] bool compare_exchange(T& expected, T desired, Order order) noexcept {
    return after(order, before(order).compare_exchange_strong(expected, desired, order));
  }
  [[gnu::always_inline]] T fetch_add(T n, Order order) noexcept {
    return after(order, before(order).fetch_add(n, order));
  }
  [[gnu::always_inline]] T fetch_sub(T n, Order order) noexcept {
    return after(order, before(order).fetch_sub(n, order));
  }
  [[gnu::always_inline]] T fetch_or(T bits, Order order) noexcept {
    return after(order, before(order).fetch_or(bits, order));
  }
  [[gnu::always_inline]] T fetch_and(T bits, Order order) noexcept {
    return after(order, before(order).fetch_and(bits, order));
  }

 private:
#if defined(__SANITIZE_THREAD__)
  static constexpr bool instrumented = true;
#else
  static constexpr bool instrumented = false;
#endif

  [[gnu::always_inline]] std::atomic<T>& before(Order order) noexcept {
    if (!instrumented && order != relaxed && order != acquire) note_release(&value_);
    return value_;
  }
  template <class Result>
  [[gnu::always_inline]] Result after(Order order, Result result) const noexcept {
    if (!instrumented && order != relaxed && order != release) note_acquire(&value_);
    return result;
  }

  std::atomic<T> value_{};
};

class Mutex {
 public:
  Mutex() = default;
  Mutex(const Mutex&) = delete;
  Mutex& operator=(const Mutex&) = delete;
  ~Mutex() { pthread_mutex_destroy(&mutex_); }

  void lock() noexcept { pthread_mutex_lock(&mutex_); }
  [[nodiscard]] bool try_lock() noexcept { return pthread_mutex_trylock(&mutex_) == 0; }
  void unlock() noexcept { pthread_mutex_unlock(&mutex_); }

 private:
  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
};

/// A reading of the monotonic clock, or the difference of two.
using Time = std::chrono::nanoseconds;
[[nodiscard]] Time now() noexcept;

/// Sleeps while `word` holds `expected`, until `deadline` (Time::max() for none). False if it timed out; true
/// says nothing, since a wait may end for no reason.
bool futex_wait(const Atomic<std::uint32_t>& word, std::uint32_t expected, Time deadline) noexcept;
/// Wakes all that sleep on `word`. Only the address is used, so the word may be gone.
void futex_wake(const Atomic<std::uint32_t>* word) noexcept;

/// One step of a spin.
inline void cpu_relax() noexcept {
#if defined(__aarch64__)
  asm volatile("isb" ::: "memory");  // `yield` does nothing on most cores.
#else
  __builtin_ia32_pause();
#endif
}

/// Asks for a cache line in order to write it.
inline void prefetch_for_write(const void* address) noexcept {
#if defined(__aarch64__)
  __builtin_prefetch(address, 1);
#else
  asm("prefetchw (%0)" : : "r"(address));  // The builtin would need -mprfchw.
#endif
}

/// Lets another thread finish the few instructions that the caller is waiting for.
void yield() noexcept;
[[nodiscard]] std::uint32_t current_cpu() noexcept;

/// The calling thread's own T. It has no destructor, so it works to the thread's last instruction.
template <class T>
[[nodiscard]] T& per_thread() noexcept {
  static constinit thread_local T value{};
  return value;
}

/// The process's one T. It is never destroyed, so it works during exit.
template <class T>
[[nodiscard]] T& process_wide() noexcept {
  union Immortal {
    constexpr Immortal() : value() {}
    ~Immortal() {}  // NOLINT(modernize-use-equals-default)
    T value;
  };
  static constinit Immortal immortal;
  return immortal.value;
}

/// Work for the end of a thread, after its thread_local destructors.
struct ExitHook {
  void (*run)() noexcept = nullptr;
  ExitHook* next = nullptr;
};
/// Runs `hook` once when the calling thread ends. It may be added again after it has run.
void at_thread_exit(ExitHook& hook) noexcept;

/// How many times this process's ancestors have forked since creel was first used.
[[nodiscard]] std::uint32_t fork_count() noexcept;

/// A thread that starts with all signals blocked. Destroying the handle detaches it.
class Thread {
 public:
  Thread() = default;
  /// Throws std::system_error. A `stack_size` of 0 is the system's default.
  Thread(void* (*body)(void*), void* argument, std::size_t stack_size);
  Thread(Thread&& other) noexcept { *this = std::move(other); }
  Thread& operator=(Thread&& other) noexcept {
    std::swap(handle_, other.handle_);
    std::swap(joinable_, other.joinable_);
    return *this;
  }
  ~Thread();

  /// Does nothing for an empty handle.
  void join() noexcept;

 private:
  pthread_t handle_{};
  bool joinable_ = false;
};

void* map_pages(std::size_t bytes, bool huge);
void unmap_pages(void* pages, std::size_t bytes) noexcept;
void populate_pages(void* pages, std::size_t bytes) noexcept;
void release_pages(void* pages, std::size_t bytes) noexcept;

/// An array of T, whose first state is all zero bytes, that takes up memory only where it has been written.
template <class T>
class Pages {
 public:
  /// Throws std::bad_alloc. `huge` asks for huge pages.
  Pages(std::size_t count, bool huge)
      : items_(static_cast<T*>(map_pages(count * sizeof(T), huge))), count_(count) {}
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages() { unmap_pages(items_, count_ * sizeof(T)); }

  [[nodiscard]] T* data() const noexcept { return items_; }

  /// Asks for the memory of these items now, which is cheaper than a fault for each page.
  static void populate(T* first, std::size_t count) noexcept { populate_pages(first, count * sizeof(T)); }
  /// Gives the memory of these items back to the system. They stay readable, as zeros or as they were.
  static void release(T* first, std::size_t count) noexcept { release_pages(first, count * sizeof(T)); }

 private:
  T* items_;
  std::size_t count_;
};

}  // namespace creel::sync
