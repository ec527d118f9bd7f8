#include <creel/detail/box.hpp>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <new>

#include <creel/sync/platform.hpp>

namespace creel::detail {

/// The head of an allocation that boxes are cut from.
struct Box::Chunk {
  /// Live boxes, plus a credit that the cutting thread holds, so that cutting writes nothing shared.
  sync::Atomic<std::size_t> references;

  void release(std::size_t count) noexcept {
    // Release, then acquire: every use of a box comes before the chunk is freed.
    if (references.fetch_sub(count, sync::release) != count) return;
    static_cast<void>(references.load(sync::acquire));
    std::destroy_at(this);
    ::operator delete(this);
  }
};

namespace {

// A thread's chunks double from the first size to the last. A larger chunk means fewer calls of the
// allocator, and more memory that one long-lived task pins.
constexpr std::size_t first_chunk = 1024;
constexpr std::size_t last_chunk = 16384;
constexpr std::size_t largest_cut = last_chunk / 8;
// Keeps the count, which workers write, off the line that the submitter fills.
constexpr std::size_t head = 64;
constexpr std::size_t prefetch_distance = 512;
constexpr std::size_t credit = last_chunk + 1;

struct Cutter : sync::ExitHook {
  Box::Chunk* chunk = nullptr;
  void* rest = nullptr;
  std::size_t space = 0;
  std::size_t cut = 0;
  std::size_t chunk_size = 0;
};

Box::Chunk* new_chunk(std::size_t bytes, std::size_t references) {
  return ::new (::operator new(head + bytes)) Box::Chunk{sync::Atomic<std::size_t>(references)};
}

void* body_of(Box::Chunk* chunk) noexcept { return reinterpret_cast<char*>(chunk) + head; }

void leave_chunk() noexcept {
  auto& cutter = sync::per_thread<Cutter>();
  std::exchange(cutter.chunk, nullptr)->release(credit - std::exchange(cutter.cut, 0));
  cutter.space = 0;
}

[[gnu::noinline]] void next_chunk(Cutter& cutter, std::size_t needed) {
  const std::size_t size = std::clamp(std::max(2 * cutter.chunk_size, needed), first_chunk, last_chunk);
  Box::Chunk* chunk = new_chunk(size, credit);
  if (cutter.chunk != nullptr) {
    leave_chunk();
  } else {
    cutter.run = leave_chunk;
    sync::at_thread_exit(cutter);
  }
  cutter.chunk = chunk;
  cutter.rest = body_of(chunk);
  cutter.space = cutter.chunk_size = size;
}

}  // namespace

Box Box::allocate(std::size_t size, std::size_t alignment) {
  std::size_t needed = size + alignment;
  if (needed > largest_cut) {
    Chunk* own = new_chunk(needed, 1);
    void* body = body_of(own);
    return {std::align(alignment, size, body, needed), own};
  }
  auto& cutter = sync::per_thread<Cutter>();
  if (cutter.space < needed) next_chunk(cutter, needed);
  void* data = std::align(alignment, size, cutter.rest, cutter.space);
  cutter.rest = static_cast<char*>(data) + size;
  cutter.space -= size;
  ++cutter.cut;
  sync::prefetch_for_write(static_cast<char*>(cutter.rest) + prefetch_distance);
  return {data, cutter.chunk};
}

void Box::free() const noexcept { chunk_->release(1); }

}  // namespace creel::detail
