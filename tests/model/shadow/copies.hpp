#pragma once

// Comes first in all code under test. g++ leaves memcpy to the sanitizer's library to intercept, and a task
// moves by memcpy.

#include <cstddef>

extern "C" void* memcpy(void* __restrict, const void* __restrict, std::size_t) noexcept asm("__tsan_memcpy");
