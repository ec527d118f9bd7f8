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
// allocator, and more memory that one long-lived box pins.
struct Shape {
  std::size_t first_chunk;
  std::size_t last_chunk;
  /// A larger box gets a chunk of its own.
  std::size_t largest_cut;
  /// The room for the count. A whole line keeps the workers' writes off the line that the submitter fills.
  std::size_t head;
  /// Free bytes before each box.
  std::size_t margin;
};

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr std::size_t largest_state = 0;  // So that a sanitizer or the model checker sees each one's end.
#else
constexpr std::size_t largest_state = 320;
#endif

constexpr Shape callables{1024, 16384, 2048, 64, 0};
constexpr Shape states{1024, 1024, largest_state, sizeof(Box::Chunk), sizeof(void*)};

constexpr std::size_t cache_line = 64;
constexpr std::size_t prefetch_distance = 512;

struct Cut {
  void* data;
  Box::Chunk* chunk;
};

/// One for each thread.
template <const Shape& Of>
class Cutter : public sync::ExitHook {
 public:
  [[gnu::always_inline]] static Cut take(std::size_t size, std::size_t alignment) {
    const std::size_t needed = Of.margin + alignment + size;
    if (needed > Of.largest_cut) {
      Cutter own;
      own.open(needed, 1);
      return own.cut(size, alignment);
    }
    auto& cutter = sync::per_thread<Cutter>();
    if (cutter.space_ < needed) cutter.next_chunk(needed);
    if (cutter.space_ > prefetch_distance) sync::prefetch_for_write(cutter.rest_ + prefetch_distance);
    return cutter.cut(size, alignment);
  }

  /// Undoes this thread's latest cut, if `data` is that, so that the next one finds its lines in the cache.
  static bool take_back(void* data) noexcept {
    auto& cutter = sync::per_thread<Cutter>();
    if (data != cutter.latest_) return false;
    char* start = static_cast<char*>(std::exchange(cutter.latest_, nullptr)) - Of.margin;
    cutter.space_ += static_cast<std::size_t>(std::exchange(cutter.rest_, start) - start);
    --cutter.cuts_;
    return true;
  }

 private:
  static constexpr std::size_t credit = Of.last_chunk + 1;

  Cut cut(std::size_t size, std::size_t alignment) noexcept {
    void* data = rest_ + Of.margin;
    space_ -= Of.margin;
    std::align(alignment, size, data, space_);
    rest_ = static_cast<char*>(data) + size;
    space_ -= size;
    ++cuts_;
    latest_ = data;
    return {data, chunk_};
  }

  void open(std::size_t size, std::size_t references) {
    chunk_ = ::new (::operator new(Of.head + size)) Box::Chunk{sync::Atomic<std::size_t>(references)};
    rest_ = reinterpret_cast<char*>(chunk_) + Of.head;
    space_ = chunk_size_ = size;
    cuts_ = 0;
  }

  [[gnu::noinline]] void next_chunk(std::size_t needed) {
    Box::Chunk* old = chunk_;
    const std::size_t unused = credit - cuts_;
    open(std::clamp(std::max(2 * chunk_size_, needed), Of.first_chunk, Of.last_chunk), credit);
    for (std::size_t ahead = 0; ahead < prefetch_distance; ahead += cache_line)
      sync::prefetch_for_write(rest_ + ahead);
    if (old != nullptr) return old->release(unused);
    run = leave;
    sync::at_thread_exit(*this);
  }

  static void leave() noexcept {
    auto& cutter = sync::per_thread<Cutter>();
    std::exchange(cutter.chunk_, nullptr)->release(credit - cutter.cuts_);
    cutter.space_ = 0;
    cutter.latest_ = nullptr;
  }

  Box::Chunk* chunk_ = nullptr;
  void* latest_ = nullptr;
  char* rest_ = nullptr;
  std::size_t space_ = 0;
  std::size_t cuts_ = 0;
  std::size_t chunk_size_ = 0;
};

Box::Chunk*& chunk_before(void* data) noexcept { return static_cast<Box::Chunk**>(data)[-1]; }

}  // namespace

Box Box::allocate(std::size_t size, std::size_t alignment) {
  const Cut cut = Cutter<callables>::take(size, alignment);
  return {cut.data, cut.chunk};
}

void Box::free() const noexcept { chunk_->release(1); }

void* Box::allocate_lasting(std::size_t size, std::size_t alignment) {
  const Cut cut = Cutter<states>::take(size, alignment);
  chunk_before(cut.data) = cut.chunk;
  return cut.data;
}

void Box::free_lasting(void* data) noexcept {
  if (!Cutter<states>::take_back(data)) chunk_before(data)->release(1);
}

}  // namespace creel::detail
