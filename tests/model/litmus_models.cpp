// The checker itself: it must find each of these planted faults, and pass their correct twins.

#include <cstring>
#include <memory>

#include "scenario.hpp"

namespace creel::model {
namespace {

using sync::acquire;
using sync::Atomic;
using sync::relaxed;
using sync::release;
using sync::seq_cst;

template <sync::Order Store, sync::Order Load>
void store_buffering() {
  Atomic<int> x;
  Atomic<int> y;
  int seen_by_other = 0;
  Actor other([&] {
    x.fetch_add(1, Store);
    seen_by_other = y.load(Load);
  });
  y.fetch_add(1, seq_cst);
  const int seen = x.load(seq_cst);
  other.join();
  require(seen + seen_by_other > 0, "one side sees the other");
}

template <sync::Order Store, sync::Order Load, bool StoresAgain = false>
void message_passing() {
  const char text[48] = "text";
  char message[48];
  Atomic<int> flag;
  const Actor other([&] {
    std::memcpy(message, text, sizeof text);
    flag.store(1, Store);
    if (StoresAgain) flag.store(2, relaxed);
  });
  if (flag.load(Load) != 0) require(message[0] == 't', "the message is there");
}

const Model sb("litmus/seq_cst", 1000, store_buffering<seq_cst, seq_cst>);
const Model sb_write("litmus/acq_rel_is_no_fence", 1000, store_buffering<sync::acq_rel, seq_cst>, "not true");
const Model sb_read("litmus/seq_cst_write_is_no_fence", 1000, store_buffering<seq_cst, acquire>, "not true");
const Model mp("litmus/release_acquire", 1000, message_passing<release, acquire>);
const Model mp_write("litmus/no_release", 1000, message_passing<relaxed, acquire>, "data race");
const Model mp_read("litmus/no_acquire", 1000, message_passing<release, relaxed>, "data race");
const Model mp_ended("litmus/ended_release_sequence", 1000, message_passing<release, acquire, true>,
                     "data race");

template <sync::Order Load>
void seq_cst_after_flag() {
  Atomic<int> message;
  Atomic<int> flag;
  const Actor other([&] {
    message.store(1, seq_cst);
    flag.store(1, release);
  });
  if (flag.load(Load) != 0) require(message.load(seq_cst) == 1, "the message is there");
}
const Model linked("litmus/acquire_before_seq_cst", 1000, seq_cst_after_flag<acquire>);
const Model unlinked("litmus/no_acquire_before_seq_cst", 1000, seq_cst_after_flag<relaxed>, "not true");

template <sync::Order Store>
void independent_reads() {
  Atomic<int> x;
  Atomic<int> y;
  bool x_first = false;
  const Actor x_writer([&] { x.store(1, Store); });
  const Actor y_writer([&] { y.store(1, Store); });
  Actor reader([&] { x_first = x.load(seq_cst) == 1 && y.load(seq_cst) == 0; });
  const bool y_first = y.load(seq_cst) == 1 && x.load(seq_cst) == 0;
  reader.join();
  require(!x_first || !y_first, "the readers agree");
}
const Model agreed("litmus/one_total_order", 2000, independent_reads<seq_cst>);
const Model agreed_loads("litmus/one_total_order_of_loads", 2000, independent_reads<relaxed>);

void read_own_store() {
  Atomic<int> x;
  Atomic<int> y;
  int seen_by_other = 0;
  Actor other([&] {
    x.store(1, release);
    static_cast<void>(x.load(seq_cst));
    seen_by_other = y.load(seq_cst);
  });
  y.fetch_add(1, seq_cst);
  const int seen = x.load(seq_cst);
  other.join();
  require(seen + seen_by_other > 0, "one side sees the other");
}
const Model forwarded("litmus/own_store_is_no_fence", 1000, read_own_store, "not true");

void pass_by_futex() {
  int message = 0;
  Count sent;
  const Actor other([&] {
    message = 1;
    sent.add();
  });
  sent.await(1);
  require(message == 1, "the message is there");
}
const Model futex("litmus/futex_orders_nothing", 1000, pass_by_futex, "data race");

void wake_before_store() {
  Atomic<std::uint32_t> word;
  const Actor other([&] {
    sync::futex_wake(&word);
    word.store(1, seq_cst);
  });
  sync::futex_wait(word, 0, now() + std::chrono::minutes(1));
}
const Model lost_wake("litmus/lost_wake", 1000, wake_before_store, "DEADLOCK");

void free_under_reader() {
  auto word = std::make_unique<Atomic<int>>();
  Count freed;
  const Actor other([&freed, &word = *word] {
    freed.await(1);
    word.store(1, seq_cst);
  });
  word.reset();
  freed.add();
}
const Model freed("litmus/use_after_free", 1000, free_under_reader, "use after free");

const Model leak("litmus/leak", 1, [] { (new Atomic<int>)->store(1, relaxed); }, "leak");

void share_ownership() {
  auto owner = std::make_shared<int>(0);
  const Actor other([copy = owner]() mutable { ++*std::exchange(copy, nullptr); });
  owner.reset();
}
const Model shared("litmus/shared_ptr", 1000, share_ownership);

}  // namespace
}  // namespace creel::model
