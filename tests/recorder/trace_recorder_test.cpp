#include <creel/trace_recorder.hpp>

#include <gmock/gmock.h>

#include <latch>
#include <sstream>
#include <thread>

#include <creel/detail/thread_times.hpp>
#include <creel/executor.hpp>

namespace {

using namespace std::chrono_literals;
using namespace creel;
using detail::ThreadTimes;
using testing::ElementsAre;
using testing::HasSubstr;

struct Row {
  Duration cpu;
  Duration blocked;
  std::string outcome;
};

class TraceRecorderTest : public testing::Test {
 protected:
  std::string text() const {
    std::ostringstream out;
    recorder->write(out);
    return out.str();
  }

  std::vector<Row> rows() const {
    std::vector<Row> result;
    std::istringstream in(text());
    for (std::string line; std::getline(in, line);) {
      double cpu = 0;
      double blocked = 0;
      if (line.starts_with('#') || line.starts_with("arrival_us,")) continue;
      char comma = 0;
      std::istringstream(line.substr(line.find(',') + 1)) >> cpu >> comma >> blocked;  // Zero where empty.
      result.push_back({Duration(cpu), Duration(blocked), line.substr(line.rfind(',') + 1)});
    }
    return result;
  }

  std::vector<std::string> outcomes() const {
    std::vector<std::string> result;
    for (const Row& row : rows()) result.push_back(row.outcome);
    return result;
  }

  std::shared_ptr<TraceRecorder> recorder = std::make_shared<TraceRecorder>(100);
};

void compute_for(Duration cpu) {
  const Duration end = detail::thread_cpu_time() + cpu;
  while (detail::thread_cpu_time() < end) {
  }
}

TEST_F(TraceRecorderTest, TellsComputingFromSleeping) {
  Executor pool({.core_size = 1, .trace = recorder});
  pool.submit([] { compute_for(5ms); }).get();
  pool.submit([] { std::this_thread::sleep_for(20ms); }).get();
  const std::vector<Row> found = rows();
  ASSERT_EQ(found.size(), 2);
  EXPECT_GE(found[0].cpu, 5ms);
  EXPECT_GT(found[1].blocked, 0ms);
}

TEST(ThreadTimes, WaitingForACpuIsNotBlocked) {
  EXPECT_EQ((ThreadTimes{.wall = 10ms, .cpu = 2ms, .runnable = 5ms, .sleeps = 1}.blocked()), 3ms);
  EXPECT_EQ((ThreadTimes{.wall = 10ms, .cpu = 2ms, .runnable = 5ms, .sleeps = 0}.blocked()), 0ms);
}

TEST(ThreadTimes, SeesWaitsForACpu) {
  if (!ThreadTimes::sees_runnable()) GTEST_SKIP() << "this kernel has no schedstat";
  const auto cpu = static_cast<std::size_t>(sched_getcpu());
  Executor pool({.core_size = 2, .placement = Placement::cpus({cpu})});
  const auto rival = pool.submit([](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
    }
  });
  const auto waited = [] {
    const ThreadTimes start = ThreadTimes::now();
    while ((ThreadTimes::now() - start).cpu < 2s) {
      if ((ThreadTimes::now() - start).runnable > 1ms) return true;
    }
    return false;
  };
  EXPECT_TRUE(pool.submit(waited).get());
  pool.shutdown_now();
}

TEST_F(TraceRecorderTest, RecordsEveryArrivalWithItsFate) {
  std::latch gate(1);
  Executor pool({.core_size = 1, .queue = Queue::bounded(2), .trace = recorder});
  pool.execute([&] { gate.wait(); });
  Future<void> failing = pool.submit([] { throw std::runtime_error("failed"); });
  Future<void> cancelled = pool.submit([] {});
  EXPECT_THROW(pool.execute([] {}), RejectedError);
  EXPECT_FALSE(pool.try_execute([] {}));
  EXPECT_TRUE(cancelled.cancel());
  EXPECT_THAT(outcomes(), ElementsAre("unfinished", "unfinished", "unrun", "unrun", "unrun"));
  gate.count_down();
  pool.wait_idle();
  EXPECT_THROW(failing.get(), std::runtime_error);
  EXPECT_THAT(outcomes(), ElementsAre("ran", "ran", "unrun", "unrun", "unrun"));
}

TEST_F(TraceRecorderTest, CountsANestedTaskOnce) {
  Executor pool({.core_size = 1, .trace = recorder});
  const auto thread_cpu = [&] {
    pool.submit([] { compute_for(20ms); }).get();
    return detail::thread_cpu_time();
  };
  const Duration used = pool.submit(thread_cpu).get();
  const std::vector<Row> found = rows();
  ASSERT_EQ(found.size(), 2);
  EXPECT_GE(found[1].cpu, 20ms);
  EXPECT_LT(found[0].cpu, used - 10ms);
}

TEST_F(TraceRecorderTest, SaysWhatItDroppedAndMayBeReadMeanwhile) {
  Executor pool({.core_size = 2, .trace = recorder});
  for (int i = 0; i < 50; ++i) {
    pool.execute([&] {
      pool.execute([] {});
      pool.execute([this] { static_cast<void>(text()); });
    });
  }
  pool.wait_idle();
  EXPECT_EQ(pool.stats().completed, 150);
  EXPECT_EQ(recorder->recorded(), 100);
  EXPECT_EQ(recorder->dropped(), 50);
  EXPECT_THAT(text(), HasSubstr("dropped the last 50 arrivals"));
  EXPECT_EQ(outcomes(), std::vector<std::string>(100, "ran"));
}

TEST_F(TraceRecorderTest, ATaskMayOutliveIt) {
  bool ran = false;
  Task task = recorder->observe([&] { ran = true; });
  recorder.reset();
  task();
  EXPECT_TRUE(ran);
}

TEST_F(TraceRecorderTest, RefusesWhatCannotWork) {
  EXPECT_THROW(TraceRecorder(0), std::invalid_argument);
  EXPECT_THAT([&] { recorder->save("no/such/folder/trace.csv"); },
              testing::ThrowsMessage<std::system_error>(HasSubstr("trace.csv: No such file")));
}

}  // namespace
