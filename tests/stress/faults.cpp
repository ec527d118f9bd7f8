#include "stress/faults.hpp"

#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <ctime>
#include <memory>
#include <new>
#include <utility>

#include "stress/dice.hpp"
#include "stress/verdict.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
int __real_pthread_create(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*);
void* __real_mmap(void*, std::size_t, int, int, int, off_t);
int __real_munmap(void*, std::size_t);
void* __real_malloc(std::size_t);
void* __real__Znwm(std::size_t);
void* __real__Znam(std::size_t);
void* __real__ZnwmSt11align_val_t(std::size_t, std::align_val_t);
void* __real__ZnamSt11align_val_t(std::size_t, std::align_val_t);
// Null unless the program is linked with a sanitizer.
[[gnu::weak]] std::size_t __sanitizer_get_current_allocated_bytes();
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace creel::stress {
namespace {

// Relaxed throughout: any stronger order would hide a race in the pool from ThreadSanitizer.
using std::memory_order::relaxed;

thread_local bool is_sheltered = false;
std::atomic<std::uint64_t> draws;

Dice fresh_dice() noexcept { return Dice(draws.fetch_add(1, relaxed)); }

struct Fault {
  std::atomic<std::uint32_t> odds;
  std::atomic<std::uint64_t> count;

  bool strikes() noexcept {
    const std::uint32_t now = odds.load(relaxed);
    if (now == 0 || is_sheltered || !fresh_dice().one_in(now)) return false;
    count.fetch_add(1, relaxed);
    return true;
  }
};

Fault thread_start;
Fault allocation;
Fault mapping;
std::atomic<std::size_t> pool_threads;
std::atomic<std::size_t> mapped_bytes;

void throw_if_struck() {
  if (allocation.strikes()) throw std::bad_alloc();
}

// Each thread has a timer of its own, which interrupts it at any instruction also where there is one CPU.
thread_local timer_t timer;
thread_local volatile std::sig_atomic_t has_timer = 0;
std::atomic<std::uint32_t> signal_period;
std::atomic<std::uint64_t> signals;
std::atomic<std::uint64_t> freezes;

constexpr std::uint64_t freeze_odds = 4;
constexpr std::uint64_t longest_freeze_us = 2000;

timespec from_micros(std::uint64_t micros) noexcept { return {0, static_cast<long>(micros * 1000)}; }

void arm_timer(Dice dice) noexcept {
  const std::uint64_t period = signal_period.load(relaxed);
  const itimerspec once{{}, from_micros(dice.between(period / 4, 2 * period))};
  timer_settime(timer, 0, &once, nullptr);
}

void on_signal(int /*signal*/) {
  const int saved_errno = errno;
  signals.fetch_add(1, relaxed);
  Dice dice = fresh_dice();
  if (dice.one_in(freeze_odds)) {
    freezes.fetch_add(1, relaxed);
    const timespec freeze = from_micros(dice.scale(longest_freeze_us));
    syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0, &freeze, nullptr);
  }
  if (has_timer != 0) arm_timer(dice);
  errno = saved_errno;
}

struct Start {
  void* (*body)(void*);
  void* argument;
};

void* pool_thread(void* argument) {
  const std::unique_ptr<Start> start(static_cast<Start*>(argument));
  const Interruptions interruptions;
  void* result = start->body(start->argument);
  pool_threads.fetch_sub(1, relaxed);
  return result;
}

std::size_t heap_bytes() {
  if (__sanitizer_get_current_allocated_bytes != nullptr) return __sanitizer_get_current_allocated_bytes();
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

}  // namespace

void inject(const Faults& faults, std::uint64_t seed) {
  struct sigaction action{};  // Without SA_RESTART, so that system calls fail with EINTR.
  action.sa_handler = on_signal;
  sigaction(SIGUSR1, &action, nullptr);
  draws.store(seed, relaxed);
  thread_start.odds.store(faults.thread_start, relaxed);
  allocation.odds.store(faults.allocation, relaxed);
  mapping.odds.store(faults.mapping, relaxed);
  signal_period.store(faults.signal_period, relaxed);
}

Shelter::Shelter(bool sheltered) noexcept : before_(std::exchange(is_sheltered, sheltered)) {}
Shelter::~Shelter() { is_sheltered = before_; }

Usage usage() {
  return {pool_threads,     mapped_bytes,  heap_bytes(), thread_start.count,
          allocation.count, mapping.count, signals,      freezes};
}

Interruptions::Interruptions() noexcept {
  if (signal_period.load(relaxed) == 0) return;
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = SIGUSR1;
  event._sigev_un._tid = gettid();
  // qemu-user has 32 timers for the whole process, so a thread may have to go without.
  if (timer_create(CLOCK_MONOTONIC, &event, &timer) != 0) return;
  has_timer = 1;
  arm_timer(fresh_dice());
}

Interruptions::~Interruptions() {
  if (std::exchange(has_timer, 0) != 0) timer_delete(timer);
}

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

int __wrap_pthread_create(pthread_t* handle, const pthread_attr_t* attributes, void* (*body)(void*),
                          void* argument) {
  if (thread_start.strikes()) return EAGAIN;
  const Shelter shelter;
  pool_threads.fetch_add(1, relaxed);
  check(__real_pthread_create(handle, attributes, pool_thread, new Start{body, argument}) == 0,
        "the system starts a thread");
  return 0;
}

void* __wrap_mmap(void* address, std::size_t bytes, int protection, int flags, int file, off_t offset) {
  if (mapping.strikes()) {
    errno = ENOMEM;
    return MAP_FAILED;
  }
  mapped_bytes.fetch_add(bytes, relaxed);
  return __real_mmap(address, bytes, protection, flags, file, offset);
}

int __wrap_munmap(void* address, std::size_t bytes) {
  mapped_bytes.fetch_sub(bytes, relaxed);
  return __real_munmap(address, bytes);
}

void* __wrap_malloc(std::size_t bytes) { return allocation.strikes() ? nullptr : __real_malloc(bytes); }

// The four throwing forms of operator new. Replacing them instead would displace the sanitizers' own.
void* __wrap__Znwm(std::size_t bytes) { return throw_if_struck(), __real__Znwm(bytes); }
void* __wrap__Znam(std::size_t bytes) { return throw_if_struck(), __real__Znam(bytes); }
void* __wrap__ZnwmSt11align_val_t(std::size_t bytes, std::align_val_t alignment) {
  return throw_if_struck(), __real__ZnwmSt11align_val_t(bytes, alignment);
}
void* __wrap__ZnamSt11align_val_t(std::size_t bytes, std::align_val_t alignment) {
  return throw_if_struck(), __real__ZnamSt11align_val_t(bytes, alignment);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace creel::stress
