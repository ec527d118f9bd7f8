#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <creel/sync/deadline.hpp>

namespace creel::queues {

/// What a queue stores. `move_to` ends the item's life in its old place, and starts it in raw storage that is
/// aligned for any ordinary type. A queue destroys no items: its owner empties it first.
template <class T>
concept Item = std::is_trivially_destructible_v<T> && requires(T& item) {
  { item.move_to(item) } noexcept;
};

enum class [[nodiscard]] Push { accepted, refused, closed };

/// Where a pushed item goes.
struct Route {
  std::size_t level = 0;
  /// The item was let in beyond the capacity, so no worker is free for it.
  bool beyond_capacity = false;
};

/// What a consumer would find. Unlike a failed pop, `empty` is a proof.
enum class [[nodiscard]] Probe {
  empty,
  pending,  ///< Items are counted, but in other threads' hands. Nobody is bound to announce their arrival.
  ready,    ///< A `pop` would get further.
};

/// What `sift` does with the item that it has shown.
enum class [[nodiscard]] Sift { keep, taken, taken_last };

/// A queue that the pool can run on. It neither sleeps nor holds a capacity.
template <class Q, class T = typename Q::Value>
concept Backend = Item<T> && std::constructible_from<Q, std::size_t /*levels*/> &&
                  std::constructible_from<typename Q::Cursor, Q&> &&  // One for each consumer.
                  requires(Q& queue, typename Q::Cursor& cursor, T& item, bool (*admit)(std::uint64_t),
                           void (*fill)(T&), Sift (*judge)(T&)) {
                    // Asks `admit`, giving it `pushed()`, and counts the push if that is still the count, in
                    // one sequentially consistent step. Then `fill` builds the item in its place. If this
                    // throws, `fill` was not called.
                    { queue.push(Route{}, admit, fill) } -> std::same_as<Push>;
                    // Makes every later push ask `admit` anew. Returns at least the number of those still
                    // under way.
                    { queue.recheck() } -> std::same_as<std::size_t>;
                    // Fails every later push.
                    queue.close();

                    // Takes the next item, with a sequentially consistent write that `size` reads. `try_pop`
                    // and `looks_ready` keep off the producers' cache lines, and may miss items that lie
                    // behind an unfinished push.
                    { queue.pop(cursor, item) } -> std::same_as<bool>;
                    { queue.try_pop(cursor, item) } -> std::same_as<bool>;
                    { queue.looks_ready(cursor) } -> std::same_as<bool>;
                    // Shows the waiting items of one level to `judge`, oldest first. Those that it keeps keep
                    // their order.
                    queue.sift(std::size_t{}, judge);

                    // These reads are sequentially consistent. `waiting` leaves out what has been handed to a
                    // worker.
                    { queue.pushed() } -> std::same_as<std::uint64_t>;
                    { queue.size() } -> std::same_as<std::size_t>;
                    { queue.waiting() } -> std::same_as<std::size_t>;
                    { queue.probe() } -> std::same_as<Probe>;

                    // For a consumer with nothing to do: frees unused memory, and says when to call again.
                    { queue.rest(cursor) } -> std::same_as<sync::Deadline>;
                    // Frees all unused memory now.
                    queue.shrink();
                    // Touches the first memory. Only before the first push.
                    queue.warm();
                  };

}  // namespace creel::queues
