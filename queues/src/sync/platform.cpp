#include <creel/sync/platform.hpp>

#include <linux/futex.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <csignal>
#include <ctime>
#include <new>
#include <system_error>

// Null unless the program is linked with LeakSanitizer, which does not look into mappings by itself.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" [[gnu::weak]] void __lsan_register_root_region(const void* begin, std::size_t size);
extern "C" [[gnu::weak]] void __lsan_unregister_root_region(const void* begin, std::size_t size);
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace creel::sync {
namespace {

// A key's destructor runs after those of thread_local objects, and again if the key is set meanwhile.
pthread_key_t exit_key;
pthread_once_t exit_key_once = PTHREAD_ONCE_INIT;
bool exit_key_exists = false;

void run_exit_hooks(void* first) {
  for (auto* hook = static_cast<ExitHook*>(first); hook != nullptr;) std::exchange(hook, hook->next)->run();
}

// A plugin that is unloaded must leave no pointer to its code behind.
[[gnu::destructor]] void delete_exit_key() {
  if (exit_key_exists) pthread_key_delete(exit_key);
}

std::atomic<std::uint32_t> forks{0};

std::uintptr_t page_size() noexcept { return static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE)); }

}  // namespace

Time now() noexcept { return std::chrono::steady_clock::now().time_since_epoch(); }

bool futex_wait(const Atomic<std::uint32_t>& word, std::uint32_t expected, Time deadline) noexcept {
  const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(deadline);
  const timespec until{seconds.count(), (deadline - seconds).count()};
  return syscall(SYS_futex, &word, FUTEX_WAIT_BITSET_PRIVATE, expected,
                 deadline == Time::max() ? nullptr : &until, nullptr, FUTEX_BITSET_MATCH_ANY) == 0 ||
         errno != ETIMEDOUT;
}

void futex_wake(const Atomic<std::uint32_t>* word) noexcept {
  syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

void yield() noexcept {
  // A sleep, because sched_yield never gives way to a thread of a lower real-time priority.
  const timespec moment{0, 1000};
  nanosleep(&moment, nullptr);
}

std::uint32_t current_cpu() noexcept { return static_cast<std::uint32_t>(sched_getcpu()); }

void at_thread_exit(ExitHook& hook) noexcept {
  pthread_once(&exit_key_once, [] { exit_key_exists = pthread_key_create(&exit_key, run_exit_hooks) == 0; });
  if (!exit_key_exists) return;
  hook.next = static_cast<ExitHook*>(pthread_getspecific(exit_key));
  pthread_setspecific(exit_key, &hook);
}

std::uint32_t fork_count() noexcept {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, [] { pthread_atfork(nullptr, nullptr, [] { forks.fetch_add(1, relaxed); }); });
  return forks.load(relaxed);
}

Thread::Thread(void* (*body)(void*), void* argument, std::size_t stack_size) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  int error = stack_size == 0 ? 0 : pthread_attr_setstacksize(&attributes, stack_size);
  if (error == 0) {
    sigset_t all;
    sigset_t own;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &own);
    error = pthread_create(&handle_, &attributes, body, argument);
    pthread_sigmask(SIG_SETMASK, &own, nullptr);
  }
  pthread_attr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category(), "pthread_create");
  joinable_ = true;
}

Thread::~Thread() {
  if (joinable_) pthread_detach(handle_);
}

void Thread::join() noexcept {
  if (std::exchange(joinable_, false)) pthread_join(handle_, nullptr);
}

void* map_pages(std::size_t bytes, bool huge) {
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  madvise(pages, bytes, huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
  if (__lsan_register_root_region != nullptr) __lsan_register_root_region(pages, bytes);
  return pages;
}

void unmap_pages(void* pages, std::size_t bytes) noexcept {
  if (__lsan_unregister_root_region != nullptr) __lsan_unregister_root_region(pages, bytes);
  munmap(pages, bytes);
}

// Only a hint: kernels before 5.14 refuse it, as do those whose pages are larger than the range's alignment.
void populate_pages(void* pages, std::size_t bytes) noexcept { madvise(pages, bytes, MADV_POPULATE_WRITE); }

void release_pages(void* pages, std::size_t bytes) noexcept {
  // Whole pages only: ARM64 kernels may have pages larger than the range, and madvise rounds its end up.
  const std::uintptr_t page = page_size();
  const std::uintptr_t skip = -reinterpret_cast<std::uintptr_t>(pages) % page;
  if (bytes >= skip + page)
    madvise(static_cast<char*>(pages) + skip, (bytes - skip) / page * page, MADV_DONTNEED);
}

}  // namespace creel::sync
