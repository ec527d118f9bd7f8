// The contract of queues/src/backend.hpp, over every backend. Each item's deliveries and destructors are
// counted.

#include <gmock/gmock.h>

#include <array>
#include <atomic>
#include <optional>
#include <ostream>
#include <thread>

#include "queues/src/chain.hpp"
#include "queues/src/handoff.hpp"
#include "queues/src/priority.hpp"
#ifdef CREEL_WITH_MOODYCAMEL
#include "queues/src/sharded.hpp"
#endif
#include "subject.hpp"
#include "support/freezer.hpp"
#include "support/steering.hpp"

namespace creel::test {
namespace {

using queues::Probe, queues::Push, queues::Sift;
using testing::ElementsAre;

struct Backend {
  const char* name;
  std::function<std::unique_ptr<Subject>()> make;

  friend std::ostream& operator<<(std::ostream& out, const Backend& backend) { return out << backend.name; }
};

template <class Queue, class... Arguments>
Backend backend(const char* name, Arguments... arguments) {
  return {name, [=] { return std::make_unique<SubjectOf<Queue>>(arguments...); }};
}

bool always(std::uint64_t /*pushed*/) { return true; }

class Contract : public testing::TestWithParam<Backend> {
 protected:
  // Beyond the capacity, so that the handoff's items wait like those of the others.
  static constexpr queues::Route route{0, true};

  void expect_items(std::size_t count) { fates.emplace(count); }
  Fates& ledger() { return *fates; }  // NOLINT(bugprone-unchecked-optional-access)
  void TearDown() override {
    EXPECT_EQ(queue->probe(), Probe::empty);
    EXPECT_EQ(queue->size(), 0U);
    EXPECT_TRUE(!fates || fates->one_each()) << ledger().one_each().message();
  }

  Push push(std::size_t number, const Subject::Admit& admit = always) {
    return queue->push(route, admit, [&](Parcel& slot) { slot.pack(ledger(), number); });
  }
  void push_all(std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) ASSERT_EQ(push(i), Push::accepted);
  }
  std::vector<std::size_t> drain() {
    std::vector<std::size_t> numbers;
    for (Parcel parcel{}; consumer.pop(parcel);) numbers.push_back(parcel.deliver());
    return numbers;
  }
  FreezeResult freeze_a_push(std::size_t position, const std::function<bool(Parcel&)>& take);

  std::optional<Fates> fates;
  std::unique_ptr<Subject> queue = GetParam().make();
  Subject::Consumer consumer = queue->consumer();
};

TEST_P(Contract, DeliversInOrderAcrossSegmentsAndAfterShrinking) {
  constexpr std::size_t burst = 5 * sync::segment_slots + 7;
  expect_items(3 * burst);
  queue->warm();
  const std::uint64_t start = queue->pushed();
  for (std::size_t first = 0; first < 3 * burst; first += burst) {
    EXPECT_FALSE(consumer.looks_ready());
    push_all(first, first + burst);
    EXPECT_TRUE(consumer.looks_ready());
    EXPECT_EQ(queue->probe(), Probe::ready);
    EXPECT_THAT((std::array{queue->pushed() - start - first, queue->size(), queue->waiting()}),
                testing::Each(burst));
    Parcel parcel{};
    for (std::size_t i = first; i < first + burst; ++i) {
      ASSERT_TRUE(i % 2 == 0 ? consumer.pop(parcel) : consumer.try_pop(parcel));
      ASSERT_EQ(parcel.deliver(), i);
      if (i % 1000 == 0) queue->shrink();
    }
    consumer.rest();
    queue->shrink();
  }
}

TEST_P(Contract, APushThatIsRefusedOrClosedIsNeitherFilledNorCounted) {
  expect_items(1);
  push_all(0, 1);
  const std::uint64_t pushed = queue->pushed();
  const auto unfilled = [](Parcel&) { ADD_FAILURE(); };
  EXPECT_EQ(queue->push(route, [](std::uint64_t) { return false; }, unfilled), Push::refused);
  queue->close();
  EXPECT_EQ(queue->push(route, always, unfilled), Push::closed);
  EXPECT_EQ(queue->pushed(), pushed);
  EXPECT_THAT(drain(), ElementsAre(0));
}

TEST_P(Contract, RacingProducersStopExactlyAtTheLimitThatAdmitSets) {
  constexpr std::size_t limit = scaled(20'000);
  expect_items(limit);
  const auto admit = [end = queue->pushed() + limit](std::uint64_t pushed) { return pushed < end; };
  std::atomic<std::size_t> filled = 0;
  together(3, [&](std::size_t /*producer*/) {
    while (queue->push(route, admit, [&](Parcel& slot) { slot.pack(ledger(), filled++); }) ==
           Push::accepted) {
    }
  });
  EXPECT_EQ(drain().size(), limit);
}

// What a retiring worker relies on, for a first `recheck` and a second.
TEST_P(Contract, AfterARecheckAPushUnderWayAsksAgainOrIsSeen) {
  expect_items(2);
  for (const std::size_t number : {0U, 1U}) {
    if (number == 1) queue->recheck();
    std::atomic<bool> willing = true;
    Gate gate;
    Push result = Push::closed;
    std::jthread producer([&] {
      result = push(number, [&](std::uint64_t /*pushed*/) {
        const bool answer = willing;
        gate.pass();
        return answer;
      });
    });
    gate.await(1);
    willing = false;
    const bool seen = queue->recheck() != 0 || queue->size() != 0;
    gate.open();
    producer.join();
    EXPECT_TRUE(seen || result == Push::refused);
    if (result != Push::accepted) push_all(number, number + 1);
    EXPECT_THAT(drain(), ElementsAre(number));
  }
}

TEST_P(Contract, AnUnfinishedPushIsCountedAndHoldsUpNoOther) {
  constexpr std::size_t others = std::size_t{4} * sync::segment_slots;
  expect_items(1 + others);
  Gate gate;
  std::jthread slow([&] {
    static_cast<void>(queue->push(route, always, [&](Parcel& slot) {
      gate.pass();
      slot.pack(ledger(), 0);
    }));
  });
  gate.await(1);
  for (std::size_t i = 1; i <= others; ++i) {
    push_all(i, i + 1);
    EXPECT_EQ(drain(), std::vector{i});
  }
  queue->shrink();
  EXPECT_EQ(queue->probe(), Probe::pending);
  EXPECT_EQ(queue->size(), 1U);
  queue->close();
  gate.open();
  slow.join();
  EXPECT_THAT(drain(), ElementsAre(0));
}

TEST_P(Contract, SiftShowsTheOldestFirstAndKeepsTheOrderOfTheRest) {
  expect_items(8);
  push_all(0, 7);
  std::vector<std::size_t> shown;
  const auto take = [&](std::size_t one, std::size_t last) {
    queue->sift([&](Parcel& parcel) {
      shown.push_back(parcel.number);
      if (parcel.number != one && parcel.number != last) return Sift::keep;
      return parcel.deliver() == last ? Sift::taken_last : Sift::taken;
    });
  };
  take(1, 3);
  take(2, 5);
  EXPECT_THAT(shown, ElementsAre(0, 1, 2, 3, 0, 2, 4, 5));
  push_all(7, 8);
  EXPECT_EQ(queue->size(), 4U);
  EXPECT_THAT(drain(), ElementsAre(0, 4, 6, 7));
}

TEST_P(Contract, SiftsThatKeepEverythingStarveNoProducer) {
  constexpr std::size_t early = 300;
  constexpr std::size_t late = 3000;
  expect_items(early + 1 + late);
  push_all(0, early);
  std::jthread([&] { push_all(early, early + 1); }).join();
  push_all(early + 1, early + 1 + late);
  Parcel parcel{};
  std::size_t taken = 0;
  do {
    if (taken++ % 100 == 0) queue->sift([](Parcel& /*shown*/) { return Sift::keep; });
    ASSERT_TRUE(consumer.pop(parcel));
  } while (parcel.deliver() != early);
  EXPECT_LE(taken, 2 * early);
  drain();
}

TEST_P(Contract, ProducersConsumersASifterAndACloseLoseAndDoubleNothing) {
  constexpr std::size_t each = scaled(30'000);
  expect_items(3 * each);
  std::atomic<int> producing = 3;
  const auto produce = [&](std::size_t producer) {
    for (std::size_t i = producer * each; i < (producer + 1) * each; ++i) {
      if (i == 3 * each - 100) queue->close();
      if (push(i) == Push::closed) ledger().item(i)();
    }
    --producing;
  };
  const auto consume = [&](bool sifts) {
    const Subject::Consumer own = queue->consumer();
    Parcel parcel{};
    for (std::size_t turn = 1; producing > 0 || queue->probe() != Probe::empty; ++turn) {
      if (own.try_pop(parcel) || own.pop(parcel)) {
        parcel.deliver();
      } else {
        own.rest();
        queue->shrink();
        sync::yield();
      }
      if (!sifts || turn % 2048 != 0) continue;
      queue->sift([](Parcel& shown) {
        if (shown.number % 2 == 0) return Sift::keep;
        return shown.deliver() % 64 == 1 ? Sift::taken_last : Sift::taken;
      });
    }
  };
  together(6, [&](std::size_t thread) { thread < 3 ? produce(thread) : consume(thread == 3); });
}

// Freezes a push that lands at this position in its segment. Meanwhile another item must get through `take`.
FreezeResult Contract::freeze_a_push(std::size_t position, const std::function<bool(Parcel&)>& take) {
  Fates uncounted(2);
  const auto push_one = [&](std::size_t number) {
    static_cast<void>(queue->push(route, always, [&](Parcel& slot) { slot.pack(uncounted, number); }));
  };
  const auto before = [&] {
    while (queue->pushed() % sync::segment_slots != position) push_one(0);
    drain();
  };
  const auto meanwhile = [&] {
    push_one(1);
    for (Parcel parcel{}; take(parcel);) {
      if (parcel.deliver() == 1) return true;
    }
    return false;
  };
  const FreezeResult result = freeze_at_each_instruction({before, [&] { push_one(0); }, meanwhile});
  drain();
  return result;
}

TEST_P(Contract, AProducerFrozenWhileItAddsASegmentHoldsUpNoOther) {
  if (!can_freeze) GTEST_SKIP() << why_no_freeze;
  const FreezeResult result = freeze_a_push(0, consumer.pop);
  EXPECT_FALSE(result.held_up) << "at freeze " << result.freezes;
  EXPECT_GT(result.freezes, 20U);
}

// The planted fault is a consumer that never looks behind an unfilled slot.
TEST_P(Contract, FreezingCatchesAConsumerThatOnlyTriesTheHead) {
  if (!can_freeze) GTEST_SKIP() << why_no_freeze;
  EXPECT_EQ(freeze_a_push(1, consumer.try_pop).held_up, GetParam().name != std::string("sharded"));
}

const std::vector<Backend> backends{
    backend<queues::Chain<Parcel>>("chain", std::size_t{1}),
    backend<queues::Handoff<Parcel>>("handoff", std::size_t{1}),
    backend<queues::PriorityLanes<Parcel>>("priority", std::size_t{3}),
#ifdef CREEL_WITH_MOODYCAMEL
    backend<queues::Sharded<Parcel>>("sharded", std::size_t{1}),
#endif
};

INSTANTIATE_TEST_SUITE_P(, Contract, testing::ValuesIn(backends), testing::PrintToStringParamName());

}  // namespace
}  // namespace creel::test
