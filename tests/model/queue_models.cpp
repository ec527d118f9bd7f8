// The queues and their primitives, without a pool.

#include <array>
#include <cstdint>
#include <new>
#include <optional>

#include <creel/sync/latch.hpp>

#include "queues.hpp"
#include "queues/src/handoff.hpp"
#include "queues/src/sync/event.hpp"

namespace creel::model {
namespace {

const Model chain_reuse("chain/reuse", 1000, [] {
  Chain chain;
  {
    const auto produce = [&](std::uint32_t first) {
      for (std::uint32_t i = first; i < 8; i += 2) static_cast<void>(chain.push(i));
    };
    const Actor even([&] { produce(0); });
    const Actor odd([&] { produce(1); });
    const Actor consumer([&] { chain.consume(8); });
    chain.consume(8);
  }
  require(chain.queue.probe() == Probe::empty && chain.queue.size() == 0, "the chain is empty");
});

const Model chain_shrink("chain/shrink", 300, [] {
  Chain chain;
  for (std::uint32_t i = 0; i < 8; ++i) static_cast<void>(chain.push(i));
  const Actor producer([&] {
    chain.out.await(5);
    for (std::uint32_t i = 8; i < 14; ++i) static_cast<void>(chain.push(i));
  });
  const Actor shrinker([&] {
    chain.out.await(7);
    chain.queue.shrink();
  });
  const Actor consumer([&] { chain.consume(14); });
  chain.consume(14);
});

// Two producers take turns, so the order of their pushes is fixed. A third makes the consumer pass slots.
const Model chain_order("chain/order", 1000, [] {
  Chain chain;
  sync::Latch first_pushed;
  const Actor first([&] {
    static_cast<void>(chain.push(0));
    first_pushed.open();
  });
  const Actor second([&] {
    first_pushed.wait();
    for (std::uint32_t i = 1; i < 3; ++i) static_cast<void>(chain.push(i));
  });
  const Actor third([&] { static_cast<void>(chain.push(3)); });
  std::uint32_t next = 0;
  chain.consume(
      4, [&](std::uint32_t number) { require(number == 3 || number == next++, "first in, first out"); });
});

const Model aside_frozen("aside/frozen_producer", 600, [] {
  Chain chain;
  const Actor frozen([&] { static_cast<void>(chain.push(0, {}, [&] { chain.out.await(5); })); });
  const Actor producer([&] {
    for (std::uint32_t i = 1; i < 6; ++i) static_cast<void>(chain.push(i));
  });
  const Actor consumer([&] { chain.consume(6); });
  chain.consume(6);
});

const Model aside_sift("aside/sift", 800, [] {
  Chain chain;
  const Actor producer([&] {
    for (std::uint32_t i = 0; i < 5; ++i) static_cast<void>(chain.push(i));
  });
  const auto sift = [&] {
    dawdle();
    chain.queue.sift(0, [&](Item& item) {
      if (item.number % 2 == 0) return Sift::keep;
      chain.receive(item);
      return maybe() ? Sift::taken : Sift::taken_last;
    });
  };
  const Actor one(sift);
  const Actor other(sift);
  chain.consume(5);
});

// An item on its way to the aside list stays in sight.
const Model aside_proof("aside/empty_is_a_proof", 1500, [] {
  Chain chain;
  for (std::uint32_t i = 0, before = choose(3); i < before; ++i) {
    static_cast<void>(chain.push(i));
    chain.consume(i + 1);
  }
  static_cast<void>(chain.push(3));
  const Actor keeper([&] { chain.queue.sift(0, [](Item& /*item*/) { return Sift::keep; }); });
  dawdle();
  require(maybe() ? chain.queue.probe() != Probe::empty : chain.queue.size() > 0, "the item is counted");
});

// A consumer whose view of the tail is older than its view of the head must not pass a slot that nobody
// claimed.
const Model aside_unclaimed("aside/passes_only_claimed_slots", 1500, [] {
  Chain chain;
  {
    const Actor owner([&] {
      static_cast<void>(chain.push(0));
      chain.consume(1);
    });
    chain.consume(1);
  }
  require(chain.queue.probe() == Probe::empty, "the chain is empty");
});

const Model lanes_order("lanes/priority", 800, [] {
  Lanes lanes(std::size_t{3});
  const Actor falling([&] {
    for (std::uint32_t level = 3; level-- > 0;) static_cast<void>(lanes.push(level, {level}));
  });
  const Actor other([&] { static_cast<void>(lanes.push(3, {choose(3)})); });
  std::uint32_t next = 2;
  lanes.consume(
      4, [&](std::uint32_t number) { require(number == 3 || number == next--, "higher comes first"); });
});

const Model lanes_close("lanes/close", 1000, [] {
  Lanes lanes(std::size_t{2});
  const std::uint32_t before = 4 * choose(2);  // Four fill the first slab.
  for (std::uint32_t i = 0; i < before; ++i) static_cast<void>(lanes.push(4 + i));
  std::array<std::uint32_t, 2> accepted{};
  const auto produce = [&](std::uint32_t own) {
    sync::per_thread<sync::Shortage>().of_pages = true;
    for (std::uint32_t i = 0; i < 2; ++i) {
      try {
        if (lanes.push(2 * own + i, {choose(2)}) == Push::accepted) ++accepted[own];
      } catch (const std::bad_alloc&) {
        continue;  // Its ticket is void.
      }
    }
  };
  Actor one([&] { produce(0); });
  Actor other([&] { produce(1); });
  dawdle();
  lanes.queue.close();
  const std::size_t size = lanes.queue.size();
  one.join();
  other.join();
  require(size == before + accepted[0] + accepted[1], "the size after close is final");
});

const Model lanes_handoff("lanes/handoff", 500, [] {
  Watched<queues::Handoff<Item>> handoff(std::size_t{1});
  const Actor producer([&] {
    for (std::uint32_t i = 0; i < 4; ++i) static_cast<void>(handoff.push(i, {.beyond_capacity = i % 2 == 1}));
  });
  const Actor consumer([&] { handoff.consume(4); });
  dawdle();
  handoff.queue.sift(0, [&](Item& item) {
    require(item.number % 2 == 1, "a handed item is its worker's");
    handoff.receive(item);
    return Sift::taken;
  });
});

// The lane adds buffers and reuses them under its consumers.
const Model shards_order("sharded/order", 1000, [] {
  constexpr std::uint32_t items = 10;
  Shards shards(std::size_t{1});
  const Actor producer([&] {
    for (std::uint32_t i = 0; i < items; ++i) {
      if (i > 1 && maybe()) shards.out.await(i - choose(3));
      static_cast<void>(shards.push(i));
    }
  });
  const auto consume = [&] {
    std::uint32_t least = 0;
    shards.consume(items, [&](std::uint32_t number) {
      require(number >= std::exchange(least, number + 1), "first in, first out");
    });
  };
  const Actor consumer(consume);
  consume();
});

// The search for the oldest run begins at the newest, and so meets a buffer that is being added.
const Model shards_grow("sharded/grow", 500, [] {
  Shards shards(std::size_t{1});
  sync::Latch full;
  const Actor producer([&] {
    for (std::uint32_t i = 0; i < 7; ++i) {
      if (i == 4) shards.consume(2);
      if (i == 6) full.open();
      static_cast<void>(shards.push(i));
    }
  });
  full.wait();
  dawdle();
  shards.consume(7);
});

// The core of retirement: a recheck that finds no claim under way has seen every claim that went by the old
// rule.
const Model tickets_recheck("tickets/recheck", 4000, [] {
  queues::Tickets tickets;
  sync::Atomic<bool> barred;
  if (maybe()) static_cast<void>(tickets.recheck());
  const auto claim = [&] {
    static_cast<void>(tickets.claim([&](std::uint64_t /*ticket*/) { return !barred.load(sync::seq_cst); }));
  };
  Actor one(claim);
  Actor other(claim);
  barred.store(true, sync::seq_cst);
  const std::size_t under_way = tickets.recheck();
  const std::uint64_t seen = tickets.next();
  one.join();
  other.join();
  require(tickets.next() <= seen + under_way, "no claim slips past a recheck");
});

const Model stack_handover("sync/index_stack", 1500, [] {
  struct Node {
    sync::Atomic<std::uint32_t> below;
    int uses = 0;
  };
  sync::StableArray<Node, 1> nodes;
  sync::IndexStack stack;
  const auto use = [&] {
    for (int i = 0; i < 2; ++i) {
      const std::optional<std::uint32_t> free = stack.pop(nodes);
      const std::uint32_t index = free ? *free : nodes.append();
      ++nodes[index].uses;
      stack.push(nodes, index);
    }
  };
  const Actor one(use);
  const Actor other(use);
  use();
});

const Model event_await("sync/event", 2000, [] {
  sync::Event event;
  sync::Atomic<int> level;
  const auto raise = [&] {
    level.fetch_add(1, sync::seq_cst);
    event.signal();
  };
  const Actor waiter([&] { event.await([&] { return level.load(sync::seq_cst) >= 1; }); });
  const Actor one(raise);
  const Actor other(raise);
  event.await([&] { return level.load(sync::seq_cst) == 2; });
});

const Model latch_destroy("sync/latch", 500, [] {
  int message = 0;
  auto latch = std::make_unique<sync::Latch>();
  const Actor opener([&message, &opened = *latch] {
    message = 1;
    opened.open();
  });
  if (!latch->wait(sync::Deadline::after(std::chrono::milliseconds(1)))) latch->wait();
  latch.reset();
  require(message == 1, "the opener's writes are there");
});

}  // namespace
}  // namespace creel::model
