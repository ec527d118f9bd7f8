#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include <creel/detail/callable.hpp>
#include <creel/detail/pool.hpp>
#include <creel/executor.hpp>

namespace creel {
namespace detail {

/// A loop's body, over offsets from its first index.
class LoopBody {
 public:
  virtual void run(std::uint64_t begin, std::uint64_t end) = 0;

 protected:
  ~LoopBody() = default;
};

template <class Index, class F>
class LoopBodyOf final : public LoopBody {
 public:
  LoopBodyOf(Index first, F& body) noexcept : first_(static_cast<std::uint64_t>(first)), body_(body) {}

  void run(std::uint64_t begin, std::uint64_t end) override {
    F& body = body_;
    for (Index i = at(begin), last = at(end); i < last; ++i) static_cast<void>(std::invoke(body, Index{i}));
  }

 private:
  [[nodiscard]] Index at(std::uint64_t offset) const noexcept { return static_cast<Index>(first_ + offset); }

  std::uint64_t first_;
  F& body_;
};

void run_loop(Pool& pool, std::uint64_t count, LoopBody& body);

}  // namespace detail

/// Calls `body(i)` for each i from `first` up to `last`, which is left out, on the caller and on those of the
/// pool's workers that are free. A pool that is saturated or shut down leaves it all to the caller.
///
/// Returns when every call has ended. After an exception some indices are skipped, and the first is rethrown.
/// The index has the bounds' common type; a negative `first` that it cannot hold is std::invalid_argument.
template <std::integral First, std::integral Last, class F>
  requires std::invocable<F&, std::common_type_t<First, Last>>
void parallel_for(Executor& pool, First first, Last last, F&& body) {
  using Index = std::common_type_t<First, Last>;
  static_assert(sizeof(Index) <= sizeof(std::uint64_t), "parallel_for counts in 64 bits");
  detail::require_callable(body);
  // The plus turns character types into ones that std::cmp_less takes.
  if (!std::cmp_less(+first, +last)) return;
  if (std::is_unsigned_v<Index> && std::cmp_less(+first, 0))
    throw std::invalid_argument("creel: parallel_for has a negative first index and an unsigned last one");
  detail::LoopBodyOf<Index, std::remove_reference_t<F>> loop(static_cast<Index>(first), body);
  detail::run_loop(*pool.pool(), static_cast<std::uint64_t>(last) - static_cast<std::uint64_t>(first), loop);
}

}  // namespace creel
