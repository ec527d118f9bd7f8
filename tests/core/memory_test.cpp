// What a pool allocates, keeps and leaves behind: promise 6. Resident memory is judged only where it is all
// the program's own.

#include <malloc.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <thread>

#include "suites.hpp"
#include "system.hpp"

namespace creel::test {
namespace {

constexpr std::size_t mebibyte = 1 << 20;

/// How far the process's memory has grown since this was made.
class Footprint {
 public:
  [[nodiscard]] std::size_t bytes() const { return native ? std::max(settled(), start_) - start_ : 0; }

 private:
  static std::size_t settled() {
    if (native) malloc_trim(0);
    return resident_bytes();
  }

  std::size_t start_ = settled();
};

TEST_P(EveryQueue, ExecuteOfASmallCallableAllocatesNothing) {
  Executor pool(sized(2, 2, Saturation::block));
  const auto small = [bytes = std::array<char, 48>()] { static_cast<void>(bytes); };
  const std::size_t depth = std::min<std::size_t>(capacity(), 600);
  {
    // The queue has been deeper than it will be again.
    Gate gate;
    hold(pool, gate, 2);
    for (std::size_t i = 0; i < std::min(capacity(), 3 * depth); ++i) pool.execute(small);
  }
  const auto burst = [&] {
    pool.wait_idle();
    EXPECT_TRUE(pool.try_execute(small));
    for (std::size_t i = 0; i < depth + 10; ++i) pool.execute(small);
  };
  burst();
  const std::size_t before = allocations();
  for (int i = 0; i < 70; ++i) burst();
  pool.wait_idle();
  EXPECT_EQ(allocations(), before);
  std::array<Future<void>, 20> kept;
  for (Future<void>& future : kept) future = pool.submit(nothing);
  EXPECT_GT(allocations(), before);
}

TEST(Memory, AFewKeptFuturesDoNotPinTheMemoryOfTheRest) {
  Executor pool({.core_size = 1, .queue = Queue::bounded(1000), .on_saturation = Saturation::block});
  std::vector<Future<std::size_t>> kept;
  const Footprint footprint;
  for (std::size_t i = 0; i < scaled(400'000); ++i) {
    Future<std::size_t> future = pool.submit([i] { return i; });
    if (i % 200 == 0) kept.push_back(std::move(future));
  }
  pool.wait_idle();
  EXPECT_LT(footprint.bytes(), 12 * mebibyte);
  for (std::size_t i = 0; i < kept.size(); ++i) EXPECT_EQ(kept[i].get(), 200 * i);
}

TEST(Memory, AHugeCapacityCommitsNothingUpFront) {
  const Footprint footprint;
  const Executor bounded({.core_size = 1, .queue = Queue::bounded(std::size_t{1} << 50), .prestart = true});
  const Executor priority(
      {.core_size = 1, .queue = Queue::priority(8, std::size_t{1} << 50), .prestart = true});
  EXPECT_LT(footprint.bytes(), 4 * mebibyte);
}

TEST_P(EveryQueue, C4_ThousandsOfPoolLifetimesLeaveNothing) {
  const auto lifetimes = [](std::size_t count) {
    together(8, [count](std::size_t /*thread*/) {
      for (std::size_t i = 0; i < count / 8; ++i) {
        bool ran = false;
        {
          Executor pool(sized(1, 1));
          if (i % 2 == 0) pool.execute([&ran] { ran = true; });
        }
        ASSERT_EQ(ran, i % 2 == 0);
      }
    });
  };
  lifetimes(16);
  await_quiet();
  const std::size_t threads = thread_count();
  const std::ptrdiff_t before = live_blocks();
  lifetimes(scaled(4000));
  // The process's table of submitting threads may have grown by a block.
  EXPECT_LE(live_blocks(), before + 1);
  EXPECT_TRUE(eventually([&] { return thread_count() <= threads; }));
}

TEST_P(RoomyQueue, AWorkerThatStopsWhileItTakesATaskMakesNoQueueGrow) {
  struct Sticky {
    Gate* gate;
    std::thread::id submitter = std::this_thread::get_id();

    explicit Sticky(Gate& held_at) : gate(&held_at) {}
    Sticky(Sticky&& other) noexcept : gate(other.gate), submitter(other.submitter) {
      if (std::this_thread::get_id() != submitter) gate->pass();
    }
    void operator()() const {}
  };
  std::atomic<std::size_t> ran = 0;
  Executor pool(sized(2, 2));
  Gate gate;
  const auto trickle = [&](std::size_t batches) {
    for (; batches > 0; --batches) {
      const std::size_t goal = ran + 64;
      for (int i = 0; i < 64; ++i) pool.execute([&ran] { ++ran; });
      while (ran < goal) sync::yield();
    }
  };
  {
    // Straight from another task, so that the worker that stops is not the searcher.
    Gate before;
    hold(pool, before, 2);
    pool.execute(Sticky(gate));
  }
  gate.await(1);
  trickle(40);
  const std::size_t before = allocations();
  trickle(200);
  EXPECT_EQ(allocations(), before);
  gate.open();
  pool.wait_idle();
}

TEST_P(EveryQueue, C12_ShortLivedSubmittersLeaveNothing) {
  Executor pool(sized(1, 1, Saturation::block));
  const auto churn = [&](std::size_t threads) {
    together(8, [&](std::size_t /*parent*/) {
      for (std::size_t i = 0; i < threads / 8; ++i) {
        std::jthread([&] {
          pool.execute([large = std::array<char, 100>()] { static_cast<void>(large); });
        }).join();
      }
    });
    pool.wait_idle();
  };
  churn(80);
  const Footprint footprint;
  const std::ptrdiff_t before = live_blocks();
  churn(scaled(2000));
  // The sharded queue keeps a buffer of four blocks for each submitter that is alive at one time, and another
  // for each 256 tasks of backlog. The first churn need not have reached either peak.
  const std::ptrdiff_t lanes = GetParam() == Queue::sharded() ? 4 * (8 + 2000 / 256 + 1) + 4 : 0;
  EXPECT_LE(live_blocks(), before + 4 + lanes);
  EXPECT_LT(footprint.bytes(), 2 * mebibyte);
  EXPECT_EQ(pool.stats().completed, 80 + scaled(2000));
}

TEST_P(RoomyQueue, C12_MemoryFallsBackAfterABurst) {
  if (!native) GTEST_SKIP() << "resident memory is not the program's own";
  Executor pool(sized(1, 1));
  const auto burst = [&](const Footprint& footprint) {
    Gate gate;
    hold(pool, gate);
    for (int i = 0; i < 1'000'000; ++i) pool.execute(nothing);
    const std::size_t peak = footprint.bytes();
    gate.open();
    pool.wait_idle();
    return peak;
  };
  const Footprint footprint;
  const std::size_t peak = burst(footprint);
  EXPECT_GT(peak, 50 * mebibyte);
  if (GetParam() == Queue::sharded()) {
    // A lane keeps its blocks, and uses them again.
    EXPECT_LT(burst(footprint), peak + 2 * mebibyte);
  } else {
    EXPECT_TRUE(eventually([&] { return footprint.bytes() < 4 * mebibyte; })) << footprint.bytes();
  }
}

TEST_P(EveryQueue, C20_AThreadLocalsDestructorMayUsePools) {
  const auto run = [] {
    std::atomic<int> ran = 0;
    const auto large = [&ran, one = std::array<int, 50>{1}] { ran += one[0]; };
    const auto arm = [&] {
      // Made before creel's own state for the thread, and so destroyed after whatever that has.
      thread_local std::shared_ptr<void> last;
      last = on_destruction([&, pool = std::make_shared<Executor>(sized(1, 1, Saturation::block))] {
        pool->execute(large);
        pool->submit(large);
      });
      Executor(sized(1, 1)).execute(large);
    };
    std::jthread(arm).join();
    Executor(sized(1, 1)).submit(arm).get();
    EXPECT_EQ(ran, 6);
  };
  std::jthread(run).join();
  const std::ptrdiff_t before = live_blocks();
  std::jthread(run).join();
  EXPECT_EQ(live_blocks(), before);
}

struct Fibonacci {
  Executor& pool;
  int n;

  int operator()() const {
    if (n < 2) return n;
    Future<int> half = pool.submit(Fibonacci{pool, n - 1});
    return Fibonacci{pool, n - 2}() + half.get();
  }
};

TEST_P(EveryQueue, C21_RecursiveGetsFinishInLittleMemory) {
  const bool full_size = native && GetParam().kind() == Queue::Kind::bounded;
  const auto [n, answer, tasks] =
      full_size ? std::array{30, 832'040, 1'346'269} : std::array{21, 10'946, 17'711};
  Options options = sized(2, 2, Saturation::block);
  if (full_size) options.queue = Queue::bounded(4);
  Executor pool(options);
  const Footprint footprint;
  const auto root = [&, top = n] {
    const int value = Fibonacci{pool, top}();
    EXPECT_LT(footprint.bytes(), 16 * mebibyte);
    return value;
  };
  EXPECT_EQ(pool.submit(root).get(), answer);
  pool.wait_idle();
  const std::string total = std::to_string(tasks);
  EXPECT_TRUE(shows(pool, "active=0 queued=0 dropped=0 accepted=" + total + " completed=" + total));
  EXPECT_TRUE(eventually([&] { return footprint.bytes() < 4 * mebibyte; })) << footprint.bytes();
}

}  // namespace
}  // namespace creel::test
