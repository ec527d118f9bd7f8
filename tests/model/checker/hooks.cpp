// The code under test is compiled with -fsanitize=thread, but linked with these in place of the sanitizer's
// library. So the checker sees each of its plain accesses, and the atomics inside std::shared_ptr.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>

#include "checker/machine.hpp"
#include "checker/memory.hpp"

namespace model = creel::model;
using model::Op;

#define CREEL_CALLER __builtin_return_address(0)

void* operator new(std::size_t size) { return model::allocate(size, alignof(std::max_align_t)); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  return model::allocate(size, static_cast<std::size_t>(alignment));
}
void operator delete(void* block) noexcept { model::deallocate(block, CREEL_CALLER); }
void operator delete(void* block, std::size_t /*size*/) noexcept { model::deallocate(block, CREEL_CALLER); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept {
  model::deallocate(block, CREEL_CALLER);
}
// Relacy has inline versions of these two.
void* operator new[](std::size_t size) { return operator new(size); }
void operator delete[](void* block) noexcept { model::deallocate(block, CREEL_CALLER); }
void operator delete[](void* block, std::size_t /*size*/) noexcept { model::deallocate(block, CREEL_CALLER); }

namespace {

template <class T>
T perform(const T* address, Op op, int order, std::uint64_t operand = 0, T expected = 0) {
  return static_cast<T>(
      model::perform(address, sizeof(T), {op, static_cast<std::memory_order>(order), operand, expected}));
}

void* copy(void* to, const void* from, std::size_t size, const void* code) {
  model::touch(from, size, false, code);
  model::touch(to, size, true, code);
  return std::memmove(to, from, size);
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses, readability-identifier-naming)
#define CREEL_PLAIN_HOOKS(kind, size)                                                       \
  void __tsan_##kind##read##size(void* at) { model::touch(at, size, false, CREEL_CALLER); } \
  void __tsan_##kind##write##size(void* at) { model::touch(at, size, true, CREEL_CALLER); }

#define CREEL_ATOMIC_HOOKS(name, T)                                                                    \
  T name##_load(const T* at, int order) { return perform(at, Op::load, order); }                       \
  void name##_store(T* at, T value, int order) { perform(at, Op::store, order, value); }               \
  T name##_exchange(T* at, T value, int order) { return perform(at, Op::exchange, order, value); }     \
  T name##_fetch_add(T* at, T n, int order) { return perform(at, Op::add, order, n); }                 \
  T name##_fetch_sub(T* at, T n, int order) { return perform(at, Op::add, order, -std::uint64_t{n}); } \
  T name##_compare_exchange_val(T* at, T expected, T value, int order, int /*on_failure*/) {           \
    return perform(at, Op::compare_exchange, order, value, expected);                                  \
  }                                                                                                    \
  bool name##_compare_exchange_strong(T* at, T* expected, T value, int order, int /*on_failure*/) {    \
    const T wanted = *expected;                                                                        \
    return (*expected = perform(at, Op::compare_exchange, order, value, wanted)) == wanted;            \
  }                                                                                                    \
  bool name##_compare_exchange_weak(T* at, T* expected, T value, int order, int on_failure) {          \
    return name##_compare_exchange_strong(at, expected, value, order, on_failure);                     \
  }

extern "C" {

CREEL_PLAIN_HOOKS(, 1)
CREEL_PLAIN_HOOKS(, 2)
CREEL_PLAIN_HOOKS(, 4)
CREEL_PLAIN_HOOKS(, 8)
CREEL_PLAIN_HOOKS(, 16)
CREEL_PLAIN_HOOKS(unaligned_, 2)
CREEL_PLAIN_HOOKS(unaligned_, 4)
CREEL_PLAIN_HOOKS(unaligned_, 8)
CREEL_PLAIN_HOOKS(unaligned_, 16)
CREEL_ATOMIC_HOOKS(__tsan_atomic8, std::uint8_t)
CREEL_ATOMIC_HOOKS(__tsan_atomic32, std::uint32_t)
CREEL_ATOMIC_HOOKS(__tsan_atomic64, std::uint64_t)

void __tsan_init() {}
void __tsan_func_entry(void* /*caller*/) {}
void __tsan_func_exit() {}
void __tsan_read_range(void* at, std::size_t size) { model::touch(at, size, false, CREEL_CALLER); }
void __tsan_write_range(void* at, std::size_t size) { model::touch(at, size, true, CREEL_CALLER); }
void __tsan_vptr_read(void** at) { model::touch(static_cast<void*>(at), sizeof *at, false, CREEL_CALLER); }
void __tsan_vptr_update(void** at, void* table) {
  model::touch(static_cast<void*>(at), sizeof *at, *at != table, CREEL_CALLER);
}
void* __tsan_memcpy(void* to, const void* from, std::size_t size) {
  return copy(to, from, size, CREEL_CALLER);
}
void* __tsan_memmove(void* to, const void* from, std::size_t size) {
  return copy(to, from, size, CREEL_CALLER);
}
void* __tsan_memset(void* to, int value, std::size_t size) {
  model::touch(to, size, true, CREEL_CALLER);
  return std::memset(to, value, size);
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses, readability-identifier-naming)
