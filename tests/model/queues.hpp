#pragma once

// What the models of the queues share.

#include <array>
#include <cstdint>
#include <functional>
#include <utility>

#include "queues/src/chain.hpp"
#include "queues/src/priority.hpp"
#include "queues/src/sharded.hpp"
#include "scenario.hpp"

namespace creel::model {

using queues::Probe;
using queues::Push;
using queues::Sift;

struct Item {
  std::uint32_t number;
  void move_to(Item& to) const noexcept { to.number = number; }
};

/// A queue, and a record of which items have left it.
template <class Queue>
class Watched {
 public:
  template <class... Args>
  explicit Watched(Args... args) : queue(args...) {}

  Push push(std::uint32_t number, queues::Route route = {},
            const std::function<void()>& before_fill = dawdle) {
    const auto fill = [&](Item& slot) {
      before_fill();
      slot.number = number;
    };
    return queue.push(route, [](std::uint64_t /*pushed*/) { return true; }, fill);
  }

  void receive(const Item& item) {
    require(!std::exchange(received_[item.number], true), "an item comes out once");
    out.add();
  }

  /// Pops until `total` items have come out anywhere, and shows `seen` those that came out here.
  void consume(std::uint32_t total, const std::function<void(std::uint32_t)>& seen = {}) {
    typename Queue::Cursor cursor(queue);
    for (Item item{}; out.get() < total;) {
      if (maybe() ? queue.try_pop(cursor, item) : queue.pop(cursor, item)) {
        receive(item);
        if (seen) seen(item.number);
        continue;
      }
      if (maybe()) static_cast<void>(queue.rest(cursor));
      static_cast<void>(queue.looks_ready(cursor));
      require(queue.size() < 100, "the size does not fall below zero");
      give_way();
    }
  }

  Queue queue;
  Count out;

 private:
  std::array<bool, 24> received_{};
};

using Chain = Watched<queues::Chain<Item>>;
using Lanes = Watched<queues::PriorityLanes<Item>>;
using Shards = Watched<queues::Sharded<Item>>;

}  // namespace creel::model
