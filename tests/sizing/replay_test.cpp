#include <creel/sizing/replay.hpp>

#include <gmock/gmock.h>

#include <sstream>

#include <creel/cpus.hpp>
#include <creel/sizing/trace.hpp>
#include <creel/trace_recorder.hpp>

namespace {

using namespace std::chrono_literals;
using namespace creel;
using namespace creel::sizing;

TEST(Replay, RunsEachTaskForItsTimesAndTheRecordingReadsBack) {
  const auto recorder = std::make_shared<TraceRecorder>(10);
  const std::vector<Job> load{{0ms, 1ms, 2ms}, {1ms, 1ms, 2ms}, {2ms, 1ms, 2ms}};
  const Outcome outcome = replay(load, {.core_size = 1, .trace = recorder});
  EXPECT_EQ(outcome.accepted, 3);
  EXPECT_GE(outcome.latency.p50, 3ms);
  EXPECT_GE(outcome.latency.max, 7ms);

  recorder->refused();
  std::stringstream file;
  recorder->write(file);
  const Trace trace = read_trace(file, "recorded");
  EXPECT_EQ(trace.jobs.size(), 4);
  EXPECT_EQ(trace.unmeasured, 1);
  EXPECT_THAT(trace.jobs, testing::Each(testing::Field(&Job::cpu, testing::Ge(1ms))));
}

TEST(Replay, MeasuresThisMachine) {
  const Machine machine = measure_machine();
  EXPECT_EQ(machine.cpus, usable_cpus());
  EXPECT_GT(machine.thread_start, 0us);
  EXPECT_GT(machine.wake_up, 0us);
}

}  // namespace
