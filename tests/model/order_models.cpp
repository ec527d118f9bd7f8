// The orders that the queues and the ledger promise the pool. A whole pool reaches these races too seldom.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <new>

#include "core/src/pool/ledger.hpp"
#include "queues.hpp"
#include "queues/src/sync/stable_array.hpp"

namespace creel::model {
namespace {

/// One thread does `change` and looks for a waiter, and the other announces itself and looks for the change.
void require_no_lost_wake(const std::function<void()>& change, const std::function<bool()>& has_changed) {
  sync::Atomic<int> waiters;
  bool wakes = false;
  Actor other([&] {
    change();
    wakes = waiters.load(sync::seq_cst) != 0;
  });
  dawdle();
  waiters.fetch_add(1, sync::seq_cst);
  const bool seen = has_changed();
  other.join();
  require(seen || wakes, "one side sees the other");
}

template <class Queue>
void fail_a_push(Queue& watched) {
  try {
    static_cast<void>(watched.push(0, {}, [] { throw std::bad_alloc(); }));
  } catch (const std::bad_alloc&) {
    return;
  }
  require(false, "the push fails");
}

/// The count that a push is asked with.
template <class Queue>
std::uint64_t count_at_push(Queue& queue) {
  std::uint64_t count = 0;
  const auto refuse = [&](std::uint64_t pushed) {
    count = pushed;
    return false;
  };
  static_cast<void>(queue.push({}, refuse, [](Item& /*slot*/) {}));
  return count;
}

const Model aside_pop("order/pop_from_aside", 500, [] {
  Chain chain;
  static_cast<void>(chain.push(0));
  chain.queue.sift(0, [](Item& /*item*/) { return Sift::keep; });
  require_no_lost_wake([&] { chain.consume(1); }, [&] { return chain.queue.size() == 0; });
});

const Model aside_again("order/offered_again", 1000, [] {
  Chain chain;
  static_cast<void>(chain.push(0));
  const auto touch = [&] {
    chain.queue.sift(0, [](Item& item) {
      item.number = 0;
      return Sift::keep;
    });
  };
  touch();
  const Actor sifter(touch);
  chain.consume(1);
});

const Model ledger_bound("order/old_sum", 1000, [] {
  detail::Ledger ledger;
  detail::Ledger::Tally& tally = ledger.tally(0);
  const Actor worker([&] {
    ledger.count_direct();
    tally.complete();
    static_cast<void>(ledger.outstanding(0));
  });
  dawdle();
  require(ledger.outstanding_at_most(0) <= 1, "a task that is seen finished is seen admitted");
});

const Model lanes_void("order/void_ticket", 500, [] {
  Lanes lanes(std::size_t{1});
  require_no_lost_wake([&] { fail_a_push(lanes); },
                       [&] { return (maybe() ? lanes.queue.pushed() : count_at_push(lanes.queue)) == 0; });
});

const Model array_append("order/append", 500, [] {
  sync::StableArray<int> array;
  require_no_lost_wake([&] { array.append(); }, [&] { return array.size() == 1; });
});

const Model shards_push("order/sharded_push", 500, [] {
  Shards shards(std::size_t{1});
  require_no_lost_wake([&] { static_cast<void>(shards.push(0)); }, [&] { return shards.queue.size() == 1; });
});

// A submitter that has been admitted on the strength of the old rule is counted once `await_asking` returns.
const Model shards_ask("order/sharded_asking", 1000, [] {
  Shards shards(std::size_t{1});
  sync::Atomic<bool> barred;
  Push result = Push::refused;
  Actor submitter([&] {
    const auto admit = [&](std::uint64_t /*pushed*/) { return !barred.load(sync::seq_cst); };
    result = shards.queue.push({}, admit, [](Item& slot) { slot.number = 0; });
  });
  dawdle();
  barred.store(true, sync::seq_cst);
  shards.queue.await_asking();
  const std::uint64_t pushed = shards.queue.pushed();
  submitter.join();
  require(pushed == (result == Push::accepted ? 1 : 0), "no push slips past a resize");
});

const Model shards_close("order/sharded_close", 1000, [] {
  Shards shards(std::size_t{1});
  Push result = Push::refused;
  Actor submitter([&] { result = shards.push(0); });
  dawdle();
  shards.queue.close();
  const std::size_t size = shards.queue.size();
  submitter.join();
  require(size == 1 || result == Push::closed, "no push slips past a close");
});

// Consumers come and go, so their counts pass from one to the next.
const Model shards_size("order/sharded_size", 1500, [] {
  Shards shards(std::size_t{1});
  {
    const Actor producer([&] {
      for (std::uint32_t i = 0; i < 3; ++i) static_cast<void>(shards.push(i));
    });
    const Actor first([&] { shards.consume(1); });
    const Actor evictor([&] {
      dawdle();
      shards.queue.sift(0, [&](Item& item) {
        shards.receive(item);
        return Sift::taken_last;
      });
    });
    while (shards.out.get() == 0) {
      require(shards.queue.size() <= 3, "the size does not fall below zero");
      give_way();
    }
    shards.consume(3);
  }
  require(shards.queue.size() == 0, "each pop is counted");
});

const Model shards_void("order/sharded_void", 500, [] {
  Shards shards(std::size_t{1});
  const auto overfill = [&] {
    try {
      for (;;) static_cast<void>(shards.push(0, {}, [] {}));
    } catch (const std::bad_alloc&) {
      return;
    }
  };
  require_no_lost_wake(overfill, [&] { return shards.queue.pushed() <= moodycamel::lane_capacity; });
});

}  // namespace
}  // namespace creel::model
