// The orders that the pool's parts promise each other. A whole pool reaches these races too seldom.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <new>

#include "core/src/pool/idle_set.hpp"
#include "core/src/pool/ledger.hpp"
#include "core/src/services/trace_record.hpp"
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

// What is written before a recheck needs no order of its own.
const Model tickets_rule("order/new_rule", 500, [] {
  queues::Tickets tickets;
  sync::Atomic<bool> barred;
  Actor submitter([&] {
    static_cast<void>(tickets.claim([&](std::uint64_t /*ticket*/) { return !barred.load(sync::relaxed); }));
  });
  barred.store(true, sync::relaxed);
  const std::size_t under_way = tickets.recheck();
  const std::uint64_t seen = tickets.next();
  submitter.join();
  require(tickets.next() <= seen + under_way, "a claim after a recheck goes by the new rule");
});

const Model search_given_up("order/give_up_search", 500, [] {
  detail::IdleSet idle;
  static_cast<void>(idle.start_search());
  require_no_lost_wake([&] { idle.give_up_search(); }, [&] { return !idle.has_searcher(); });
});

const Model trace_record("order/trace_record", 500, [] {
  using Fate = detail::TraceRecord::Fate;
  constexpr Duration moment = std::chrono::microseconds(1);
  detail::TraceRecord record;
  const Actor submitter([&] {
    record.arrived(moment);
    const Actor worker([&] { maybe() ? record.ran(moment, moment) : record.unrun(); });
  });
  dawdle();
  const detail::TraceRecord::Reading reading = record.read();
  require((reading.arrival == moment) == (reading.fate != Fate::unused), "a used record has its arrival");
  require((reading.cpu == moment) == (reading.fate == Fate::ran), "a task that ran has its times");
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
      // The evictor's item may be counted twice.
      require(shards.queue.size() <= 3 + 1, "the size does not fall below zero");
      give_way();
    }
    shards.consume(3);
  }
  require(shards.queue.size() == 0, "each pop is counted");
});

const Model shards_pop("order/sharded_pop", 500, [] {
  Shards shards(std::size_t{1});
  static_cast<void>(shards.push(0));
  require_no_lost_wake([&] { shards.consume(1); }, [&] { return shards.queue.size() == 0; });
});

// An item on its way from a lane to the side stays in sight.
const Model shards_kept("order/sharded_kept", 500, [] {
  Shards shards(std::size_t{1});
  static_cast<void>(shards.push(0));
  const Actor keeper([&] { shards.queue.sift(0, [](Item& /*item*/) { return Sift::keep; }); });
  dawdle();
  require(shards.queue.size() > 0, "the item is counted");
});

// A push from within a push leaves by the side, and not by a lane's head.
const Model shards_nested("order/sharded_nested", 1000, [] {
  Shards shards(std::size_t{1});
  const Actor owner([&] {
    static_cast<void>(shards.push(0, {}, [&] {
      static_cast<void>(shards.push(1));
      shards.consume(1);
    }));
  });
  dawdle();
  require(shards.queue.size() <= 2, "the size does not fall below zero");
});

const Model shards_void("order/sharded_void", 500, [] {
  Shards shards(std::size_t{1});
  const auto push = [&] {
    sync::per_thread<moodycamel::Shortage>().of_blocks = true;
    fail_a_push(shards);
  };
  require_no_lost_wake(push, [&] { return shards.queue.pushed() == 0; });
});

}  // namespace
}  // namespace creel::model
