// Placement through a real pool, checked by asking the kernel where each worker may run.

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <iterator>
#include <latch>
#include <system_error>

#include <creel/executor.hpp>

#include "helpers.hpp"

namespace creel::test {

// The linker sends this program's sched_setaffinity calls through the wrapper, which can empty the mask so
// that the kernel refuses it.
int real_setaffinity(pid_t, std::size_t, const cpu_set_t*) __asm__("__real_sched_setaffinity");
int wrapped_setaffinity(pid_t thread, std::size_t bytes,
                        const cpu_set_t* set) __asm__("__wrap_sched_setaffinity");

std::atomic<bool> refuse_binds{false};

int wrapped_setaffinity(pid_t thread, std::size_t bytes, const cpu_set_t* set) {
  const cpu_set_t empty{};
  return refuse_binds ? real_setaffinity(thread, sizeof empty, &empty) : real_setaffinity(thread, bytes, set);
}

namespace {

using namespace std::chrono_literals;

// Narrows the test's thread to two CPUs, so that every machine looks the same.
class Pinning : public testing::Test {
 protected:
  void SetUp() override {
    if (original_.size() < 2) GTEST_SKIP() << "needs two CPUs";
    both = {original_.front(), original_.back()};
    ASSERT_FALSE(detail::set_affinity_mask(both));
  }
  void TearDown() override {
    refuse_binds = false;
    EXPECT_FALSE(detail::set_affinity_mask(original_));
  }

  CpuList both;

 private:
  CpuList original_ = affinity_mask();
};

CpuList mask_of_next_task(Executor& pool) {
  return pool.submit([] { return affinity_mask(); }).get();
}

TEST_F(Pinning, AListConfinesTheWorkersAndNotTheCreator) {
  Executor pool({.core_size = 2, .placement = Placement::cpus({both[1]})});
  EXPECT_EQ(mask_of_next_task(pool), CpuList{both[1]});
  EXPECT_EQ(pool.submit([] { return sched_getcpu(); }).get(), static_cast<int>(both[1]));
  EXPECT_EQ(affinity_mask(), both);
}

TEST_F(Pinning, AWorkerHasTheCreatorsMaskAndNotTheSubmitters) {
  Executor pool({.core_size = 1});
  with_mask({both[0]}, [&] { EXPECT_EQ(mask_of_next_task(pool), both); });
}

TEST_F(Pinning, ACpuOutsideTheMaskFailsTheConstructor) {
  EXPECT_THAT(refusal([&] { const Executor pool({.placement = Placement::cpus({both[1] + 1})}); }),
              testing::HasSubstr("placement names CPU"));
}

TEST_F(Pinning, ARefusedBindIsReportedAndTheTaskRuns) {
  std::atomic<int> refusals{0};
  const auto count_refusal = [&refusals](const std::exception_ptr& exception) {
    try {
      std::rethrow_exception(exception);
    } catch (const std::system_error& error) {
      if (error.code() == std::errc::invalid_argument) ++refusals;
    }
  };
  Executor pool({.core_size = 1, .placement = Placement::cpus({both[0]}), .on_exception = count_refusal});
  refuse_binds = true;
  EXPECT_EQ(mask_of_next_task(pool), both);
  EXPECT_EQ(refusals, 1);
}

TEST_F(Pinning, WithoutAPlacementARefusalIsNoError) {
  Executor pool({.core_size = 1, .on_exception = [](const std::exception_ptr&) { ADD_FAILURE(); }});
  with_mask({both[0]}, [&] {
    refuse_binds = true;
    EXPECT_EQ(mask_of_next_task(pool), CpuList{both[0]});
  });
}

#ifdef CREEL_WITH_HWLOC

// Below the core size each submit starts a worker, so these are the masks of the workers' first tasks.
TEST_F(Pinning, WorkersArePinnedBeforeTheirFirstTaskAndWrapRound) {
  for (const Placement& placement : {Placement::compact(), Placement::spread()}) {
    const std::vector<CpuList> order = places(placement);
    ASSERT_THAT(order, testing::UnorderedElementsAre(CpuList{both[0]}, CpuList{both[1]}));
    Executor pool({.core_size = 5, .placement = placement});
    for (std::size_t worker = 0; worker < 5; ++worker) {
      EXPECT_EQ(mask_of_next_task(pool), order[worker % 2]) << "worker " << worker;
    }
  }
}

TEST_F(Pinning, TwoPoolsDoNotStack) {
  Executor first({.core_size = 1, .placement = Placement::spread()});
  Executor second({.core_size = 1, .placement = Placement::compact()});
  EXPECT_THAT((std::vector{mask_of_next_task(first), mask_of_next_task(second)}),
              testing::UnorderedElementsAre(CpuList{both[0]}, CpuList{both[1]}));
}

TEST_F(Pinning, ARetiredWorkersPlaceGoesToTheNext) {
  std::latch release(1);
  Executor pool({.core_size = 0,
                 .max_size = 2,
                 .queue = Queue::handoff(),
                 .keep_alive = 1ms,
                 .placement = Placement::compact()});
  pool.execute([&release] { release.wait(); });
  for (int round = 0; round < 3; ++round) {
    EXPECT_EQ(mask_of_next_task(pool), CpuList{both[1]});
    while (pool.stats().pool_size > 1) std::this_thread::yield();
  }
  release.count_down();
}

TEST_F(Pinning, ANodeConfinesTheWorkers) {
  for (const auto& node : machine_topology()->numa_nodes) {
    CpuList expected;
    std::ranges::set_intersection(node.cpus, both, std::back_inserter(expected));
    if (expected.empty()) continue;
    Executor pool({.core_size = 1, .placement = Placement::numa_node(node.id)});
    EXPECT_EQ(mask_of_next_task(pool), expected);
  }
}

#endif

}  // namespace
}  // namespace creel::test
