// On software events, which every kernel with perf has. Hardware events go through the same code.

#include "bench/harness/perf_counter.hpp"

#include <atomic>
#include <thread>

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

namespace creel::bench {
namespace {

constexpr PerfEvent page_faults{"page_faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS};
constexpr std::size_t pages = 2000;

void fault_in_pages() {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  void* memory = mmap(nullptr, pages * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ASSERT_NE(memory, MAP_FAILED);
  madvise(memory, pages * page, MADV_NOHUGEPAGE);
  for (std::size_t index = 0; index < pages; ++index) static_cast<volatile char*>(memory)[index * page] = 1;
  munmap(memory, pages * page);
}

class PageFaults : public testing::Test {
 protected:
  void SetUp() override {
    if (counter.scope() == "unavailable") GTEST_SKIP() << "perf_event_open is not available here";
  }

  // The test's own code and stacks fault in a few more.
  void expect_one_fault_per_page() const {
    EXPECT_GE(counter.read().value_or(0), pages);
    EXPECT_LT(counter.read().value_or(0), 1.5 * pages);
  }

  PerfCounter counter{page_faults};
};

TEST_F(PageFaults, AreCountedOnlyWhileEnabled) {
  fault_in_pages();
  counter.enable();
  fault_in_pages();
  counter.disable();
  fault_in_pages();
  expect_one_fault_per_page();
}

TEST_F(PageFaults, AreCountedOnAThreadThatStartedBeforeTheEnableAndStillLives) {
  std::atomic<int> step{0};
  const auto reach = [&](int wanted) {
    while (step < wanted) std::this_thread::yield();
  };
  const std::jthread worker([&] {
    reach(1);
    fault_in_pages();
    step = 2;
    reach(3);
  });
  counter.enable();
  step = 1;
  reach(2);
  counter.disable();
  expect_one_fault_per_page();
  step = 3;
}

TEST_F(PageFaults, HaveNoValueIfTheCounterNeverRan) {
  fault_in_pages();
  EXPECT_FALSE(counter.read());
}

TEST(PerfCounter, AnEventThatTheMachineLacksIsUnavailableAndNotZero) {
  const PerfCounter counter({"unknown", PERF_TYPE_SOFTWARE, 100'000});
  counter.enable();
  counter.disable();
  EXPECT_EQ(counter.scope(), "unavailable");
  EXPECT_FALSE(counter.read());
}

TEST(PerfReading, ScalesByTimeEnabledOverTimeRunning) {
  EXPECT_EQ((PerfReading{.count = 100, .enabled_ns = 40, .running_ns = 40}.scaled()), 100);
  EXPECT_EQ((PerfReading{.count = 100, .enabled_ns = 40, .running_ns = 10}.scaled()), 400);
  EXPECT_EQ((PerfReading{.count = 1ULL << 50, .enabled_ns = 1ULL << 40, .running_ns = 1ULL << 39}.scaled()),
            0x1p51);
  EXPECT_FALSE((PerfReading{.count = 0, .enabled_ns = 40, .running_ns = 0}.scaled()));
}

}  // namespace
}  // namespace creel::bench
