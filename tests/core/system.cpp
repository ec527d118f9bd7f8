#include "system.hpp"

#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <new>

namespace creel::test {
namespace {

thread_local Shortage* shortage = nullptr;
std::atomic<std::size_t> requests{0};
std::atomic<std::ptrdiff_t> live{0};

// Relaxed, so that counting hides no race from ThreadSanitizer.
bool grant(Resource resource) noexcept {
  requests.fetch_add(1, std::memory_order_relaxed);
  return shortage == nullptr || !shortage->refuses(resource);
}
void count_live(std::ptrdiff_t change) noexcept { live.fetch_add(change, std::memory_order_relaxed); }

void* allocate(std::size_t size, std::size_t alignment = alignof(std::max_align_t)) noexcept {
  void* block = nullptr;
  if (!grant(Resource::heap) || posix_memalign(&block, std::max(alignment, sizeof block), size) != 0)
    return nullptr;
  count_live(1);
  return block;
}

void* or_throw(void* block) { return block != nullptr ? block : throw std::bad_alloc(); }

[[gnu::noinline]] void deallocate(void* block) noexcept {
  if (block != nullptr) count_live(-1);
  std::free(block);
}

}  // namespace

Shortage::Shortage(Resource resource, std::size_t granted, std::size_t refused) noexcept
    : resource_(resource), granted_(granted), refused_(refused) {
  shortage = this;
}

Shortage::~Shortage() { shortage = nullptr; }

bool Shortage::refuses(Resource resource) noexcept {
  if (resource != resource_ || refused_ == 0) return false;
  struck_ = granted_ == 0;
  --(struck_ ? refused_ : granted_);
  return struck_;
}

std::size_t allocations() { return requests; }
std::ptrdiff_t live_blocks() { return live; }

// The linker sends the program's own calls of each function to its wrapper.
decltype(pthread_create) real_pthread_create __asm__("__real_pthread_create");
decltype(pthread_create) wrap_pthread_create __asm__("__wrap_pthread_create");
decltype(mmap) real_mmap __asm__("__real_mmap");
decltype(mmap) wrap_mmap __asm__("__wrap_mmap");
decltype(munmap) real_munmap __asm__("__real_munmap");
decltype(munmap) wrap_munmap __asm__("__wrap_munmap");
decltype(malloc) real_malloc __asm__("__real_malloc");
decltype(malloc) wrap_malloc __asm__("__wrap_malloc");

int wrap_pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*body)(void*),
                        void* argument) noexcept {
  return grant(Resource::threads) ? real_pthread_create(thread, attributes, body, argument) : EAGAIN;
}

void* wrap_mmap(void* address, std::size_t bytes, int protection, int flags, int file,
                off_t offset) noexcept {
  if (!grant(Resource::mappings)) return MAP_FAILED;
  count_live(1);
  return real_mmap(address, bytes, protection, flags, file, offset);
}

int wrap_munmap(void* address, std::size_t bytes) noexcept {
  count_live(-1);
  return real_munmap(address, bytes);
}

void* wrap_malloc(std::size_t size) noexcept { return grant(Resource::heap) ? real_malloc(size) : nullptr; }

}  // namespace creel::test

using creel::test::allocate, creel::test::deallocate, creel::test::or_throw;

void* operator new(std::size_t size) { return or_throw(allocate(size)); }
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return allocate(size); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  return or_throw(allocate(size, static_cast<std::size_t>(alignment)));
}
void operator delete(void* block) noexcept { deallocate(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { deallocate(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { deallocate(block); }
void operator delete(void* block, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  deallocate(block);
}
