#pragma once

// Stands in for queues/include/creel/sync/platform.hpp, which has the contracts.

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <source_location>
#include <type_traits>
#include <utility>

#include "checker/machine.hpp"
#include "checker/memory.hpp"

namespace creel::sync {

inline constexpr std::size_t padding = 64;
/// So that a handful of items fill a segment, reuse it and map a second slab.
inline constexpr std::uint32_t segment_slots = 2;
inline constexpr std::uint32_t slab_segments = 2;

using Order = std::memory_order;
inline constexpr Order relaxed = std::memory_order_relaxed;
inline constexpr Order acquire = std::memory_order_acquire;
inline constexpr Order release = std::memory_order_release;
inline constexpr Order acq_rel = std::memory_order_acq_rel;
inline constexpr Order seq_cst = std::memory_order_seq_cst;

[[nodiscard]] inline bool under_tsan() noexcept { return false; }
template <class Body>
void run_hot(Body body) {
  body();
}
inline void note_release(const void* /*address*/) noexcept {}
inline void note_acquire(const void* /*address*/) noexcept {}

template <class T>
class Atomic {
  using Where = std::source_location;
  using Op = model::Op;

 public:
  constexpr Atomic() noexcept = default;
  constexpr explicit Atomic(T value) noexcept : value_(value) {}
  Atomic(const Atomic&) = delete;
  Atomic& operator=(const Atomic&) = delete;

  [[nodiscard]] T load(Order order, Where where = Where::current()) const noexcept {
    return perform({Op::load, order, 0, 0, where});
  }
  void store(T value, Order order, Where where = Where::current()) noexcept {
    perform({Op::store, order, bits(value), 0, where});
  }
  T exchange(T value, Order order, Where where = Where::current()) noexcept {
    return perform({Op::exchange, order, bits(value), 0, where});
  }
  bool compare_exchange(T& expected, T desired, Order order, Where where = Where::current()) noexcept {
    const T seen = perform({Op::compare_exchange, order, bits(desired), bits(expected), where});
    if (seen == expected) return true;
    expected = seen;
    return false;
  }
  T fetch_add(T n, Order order, Where where = Where::current()) noexcept {
    return perform({Op::add, order, bits(n), 0, where});
  }
  T fetch_sub(T n, Order order, Where where = Where::current()) noexcept {
    return perform({Op::add, order, -bits(n), 0, where});
  }
  T fetch_or(T mask, Order order, Where where = Where::current()) noexcept {
    return perform({Op::bit_or, order, bits(mask), 0, where});
  }
  T fetch_and(T mask, Order order, Where where = Where::current()) noexcept {
    return perform({Op::bit_and, order, bits(mask), 0, where});
  }

 private:
  // T is an integer or a pointer, and only this kind of cast takes both.
  static std::uint64_t bits(T value) noexcept { return (std::uint64_t)value; }
  T perform(const model::Step& step) const noexcept {
    return (T)model::perform(this, sizeof *this, step);  // NOLINT(performance-no-int-to-ptr)
  }

  T value_{};
};

using Time = model::Time;
using model::now;

inline bool futex_wait(const Atomic<std::uint32_t>& word, std::uint32_t expected, Time deadline) noexcept {
  return model::wait(&word, expected, deadline);
}
inline void futex_wake(const Atomic<std::uint32_t>* word) noexcept { model::wake(word); }

class Mutex {
 public:
  void lock() noexcept {
    while (!try_lock()) futex_wait(held_, 1, Time::max());
  }
  [[nodiscard]] bool try_lock() noexcept { return held_.exchange(1, acquire) == 0; }
  void unlock() noexcept {
    held_.store(0, release);
    futex_wake(&held_);
  }

 private:
  Atomic<std::uint32_t> held_;
};

inline void cpu_relax() noexcept {
  if (model::choose(8) == 0) model::give_way();
}
inline void prefetch_for_write(const void* /*address*/) noexcept {}
inline void yield() noexcept { model::give_way(); }
[[nodiscard]] inline std::uint32_t current_cpu() noexcept { return model::choose(2); }
[[nodiscard]] inline std::uint32_t fork_count() noexcept { return 0; }

// NOLINTBEGIN(bugprone-sizeof-expression): T may be a pointer.
template <class T>
inline constexpr model::Variable variable{sizeof(T), [] { return static_cast<void*>(new T{}); },
                                          [](void* object) { delete static_cast<T*>(object); }};
// NOLINTEND(bugprone-sizeof-expression)

template <class T>
[[nodiscard]] T& per_thread() noexcept {
  return *static_cast<T*>(model::instance(variable<T>, true));
}
template <class T>
[[nodiscard]] T& process_wide() noexcept {
  return *static_cast<T*>(model::instance(variable<T>, false));
}

struct ExitHook {
  void (*run)() noexcept = nullptr;
  ExitHook* next = nullptr;
};
void at_thread_exit(ExitHook& hook) noexcept;
/// Not in the real header: what the end of a thread does.
void run_exit_hooks() noexcept;

/// Not in the real header: what a model lets fail, half of the time, for the thread that sets it.
struct Shortage {
  bool of_threads = false;
  bool of_pages = false;
};

class Thread {
 public:
  Thread() = default;
  Thread(void* (*body)(void*), void* argument, std::size_t stack_size);
  Thread(Thread&& other) noexcept { *this = std::move(other); }
  Thread& operator=(Thread&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }

  void join() noexcept {
    if (number_ != 0) model::join_thread(std::exchange(number_, 0));
  }

 private:
  int number_ = 0;
};

void* map_pages(std::size_t bytes, bool huge);
void unmap_pages(void* pages, std::size_t bytes) noexcept;

template <class T>
class Pages {
 public:
  Pages(std::size_t count, bool huge) : items_(static_cast<T*>(map_pages(count * sizeof(T), huge))) {}
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages() { unmap_pages(items_, 0); }

  [[nodiscard]] T* data() const noexcept { return items_; }

  static void populate(T* /*first*/, std::size_t /*count*/) noexcept {}
  static void release(T* first, std::size_t count) noexcept {
    if (model::choose(2) == 0) model::wipe(first, count * sizeof(T));
  }

 private:
  T* items_;
};

}  // namespace creel::sync
