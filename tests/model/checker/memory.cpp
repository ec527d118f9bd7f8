#include "checker/memory.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>

#include "checker/machine.hpp"

namespace creel::model {
namespace {

constexpr std::size_t word_size = 8;
constexpr std::size_t heap_size = std::size_t{1} << 20;
constexpr std::size_t stack_size = std::size_t{1} << 16;

/// An access that a later one could still race with.
struct Access {
  Access* next;
  const void* code;
  std::size_t time;
  int thread;
  std::uint8_t bytes;
  bool writes;
};

/// What is known about eight aligned bytes.
struct Word {
  std::uint32_t run;
  bool freed;
  /// The bytes at which an atomic starts.
  std::uint8_t atomics;
  std::array<std::uint16_t, word_size> cells;
  Access* accesses;
};

alignas(4096) std::array<unsigned char, heap_size> heap;
std::array<std::uintptr_t, most_threads> stacks;
std::array<Word, (heap_size + most_threads * stack_size) / word_size> words;
std::array<Access, std::size_t{1} << 17> accesses;

struct State {
  bool open = false;
  std::size_t heap_used = 0;
  std::size_t blocks = 0;
  std::size_t accesses_used = 0;
  std::size_t cells_used = 0;
  int thread = 0;
  const std::size_t* clock = nullptr;
} state;
std::uint32_t run = 0;

std::uintptr_t number(const void* address) noexcept { return reinterpret_cast<std::uintptr_t>(address); }
bool in_heap(std::uintptr_t address) noexcept { return address - number(heap.data()) < heap_size; }

Word* word_at(std::uintptr_t address) noexcept {
  if (!state.open) return nullptr;
  std::size_t offset = address - number(heap.data());
  for (std::size_t i = 0; !in_heap(address); ++i) {
    if (i == most_threads) return nullptr;
    offset = heap_size + i * stack_size + (address - stacks[i]);
    if (stacks[i] != 0 && address - stacks[i] < stack_size) break;
  }
  Word& word = words[offset / word_size];
  if (word.run != run) word = Word{run, false, 0, {}, nullptr};
  return &word;
}

void touch(Word& word, std::uint8_t bytes, bool writes, const void* code) noexcept {
  if (word.freed) fail("use after free: at %p, freed at %p", code, word.accesses->code);
  Access* spare = nullptr;
  for (Access** link = &word.accesses; *link != nullptr;) {
    Access& old = **link;
    const bool ordered = old.thread == state.thread || old.time <= state.clock[old.thread];
    if (!ordered && (old.bytes & bytes) != 0 && (writes || old.writes)) {
      fail("data race: thread %d %s at %p, thread %d %s at %p", old.thread, old.writes ? "wrote" : "read",
           old.code, state.thread, writes ? "writes" : "reads", code);
    }
    // Whatever would race with the old access now races with the new one.
    if (ordered && (old.bytes & ~bytes) == 0 && (writes || !old.writes)) {
      spare = &old;
      *link = old.next;
    } else {
      link = &old.next;
    }
  }
  if (spare == nullptr) {
    if (state.accesses_used == accesses.size()) fail("the model touches too much memory");
    spare = &accesses[state.accesses_used++];
  }
  // Relacy ticks a thread's clock before it publishes it.
  *spare = {word.accesses, code, state.clock[state.thread] + 1, state.thread, bytes, writes};
  word.accesses = spare;
  if (writes) word.atomics &= static_cast<std::uint8_t>(~bytes);
}

std::uint8_t bytes_of(std::uintptr_t address, std::size_t size) noexcept {
  return static_cast<std::uint8_t>(((1U << size) - 1) << address % word_size);
}

}  // namespace

void open_memory() noexcept {
  std::memset(heap.data(), 0, state.heap_used);
  state = State{.open = true};
  stacks = {};
  ++run;
}

std::size_t close_memory() noexcept {
  state.open = false;
  return state.blocks;
}

void* allocate(std::size_t size, std::size_t alignment) {
  const auto round_up = [alignment](std::size_t n) { return (n + alignment - 1) / alignment * alignment; };
  if (!state.open) {
    if (void* block = std::aligned_alloc(alignment, round_up(size + 1))) return block;
    throw std::bad_alloc();
  }
  const std::size_t start = round_up(state.heap_used + sizeof size);
  if (start + size >= heap_size) fail("the model allocates too much");
  std::memcpy(&heap[start - sizeof size], &size, sizeof size);
  state.heap_used = start + size;
  ++state.blocks;
  return &heap[start];
}

void deallocate(void* block, const void* code) noexcept {
  if (!in_heap(number(block))) return std::free(block);
  if (!state.open) return;
  std::size_t size = 0;
  std::memcpy(&size, static_cast<char*>(block) - sizeof size, sizeof size);
  for (std::size_t offset = 0; offset < size; offset += word_size) {
    Word& word = *word_at(number(block) + offset);
    touch(word, UINT8_MAX, true, code);
    word.freed = true;
  }
  --state.blocks;
}

void watch_stack(int thread, const void* base, std::size_t size) noexcept {
  stacks[static_cast<std::size_t>(thread)] = number(base) + size - stack_size;
}

bool is_watched(const void* address) noexcept { return word_at(number(address)) != nullptr; }

void set_actor(int thread, const std::size_t* clock) noexcept {
  state.thread = thread;
  state.clock = clock;
}

void touch(const void* address, std::size_t size, bool writes, const void* code) noexcept {
  for (std::uintptr_t at = number(address), end = at + size; at < end;) {
    Word* const word = word_at(at);
    if (word == nullptr) return;
    const std::size_t part = std::min(end - at, word_size - at % word_size);
    touch(*word, bytes_of(at, part), writes, code);
    at += part;
  }
}

CellNumber touch_atomic(const void* address, std::size_t size, const void* code) noexcept {
  Word* const word = word_at(number(address));
  if (word == nullptr) return {most_cells, false};
  touch(*word, bytes_of(number(address), size), false, code);
  std::uint16_t& cell = word->cells[number(address) % word_size];
  const std::uint8_t start = bytes_of(number(address), 1);
  if ((word->atomics & start) != 0) return {cell, false};
  if (state.cells_used == most_cells) fail("the model has too many atomics");
  word->atomics |= start;
  cell = static_cast<std::uint16_t>(state.cells_used++);
  return {cell, true};
}

void forget(const void* address, std::size_t size) noexcept {
  for (std::size_t offset = 0; offset < size; offset += word_size)
    word_at(number(address) + offset)->accesses = nullptr;
}

void wipe(void* address, std::size_t size) noexcept {
  for (auto *at = static_cast<char*>(address), *end = at + size; at < end; at += word_size) {
    Word& word = *word_at(number(at));
    if (word.atomics != 0) {
      perform(at, word_size, {Op::store, std::memory_order_relaxed});
    } else if (word.accesses != nullptr) {
      touch(word, UINT8_MAX, true, __builtin_return_address(0));
      std::memset(at, 0, word_size);
    }
  }
}

}  // namespace creel::model
