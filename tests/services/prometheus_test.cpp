#include <creel/prometheus.hpp>

#include <gmock/gmock.h>
#include <prometheus/exposer.h>
#include <prometheus/text_serializer.h>

#include <atomic>
#include <cstdio>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include <creel/serial_executor.hpp>

#include "support/checks.hpp"
#include "support/process.hpp"
#include "support/steering.hpp"

namespace creel::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string text_of(const PrometheusCollector& collector) {
  return prometheus::TextSerializer().Serialize(collector.Collect());
}

struct Outcome {
  std::string output;
  int status = -1;
};

Outcome shell(const std::string& command) {
  Outcome outcome;
  // NOLINTNEXTLINE(bugprone-command-processor): the commands are the test's own.
  if (std::FILE* pipe = popen((command + " 2>&1").c_str(), "r")) {
    for (int c = 0; (c = std::fgetc(pipe)) != EOF;) outcome.output += static_cast<char>(c);
    outcome.status = pclose(pipe);
  }
  return outcome;
}

TEST(Prometheus, ReportsEachNumberOfEachPool) {
  PrometheusCollector collector;
  EXPECT_EQ(text_of(collector), "");
  Executor io({.name = "io",
               .core_size = 1,
               .max_size = 2,
               .queue = Queue::bounded(5),
               .on_saturation = Saturation::discard_oldest,
               .timings = true});
  const Executor cpu({.name = "cpu", .max_size = unlimited});
  collector.add(io);
  collector.add(cpu);
  EXPECT_THROW(io.submit(boom).get(), std::runtime_error);
  for (int i = 0; i < 3; ++i) io.submit(nothing).get();
  Gate gate;
  hold(io, gate);
  for (int i = 0; i < 5; ++i) io.execute(nothing);
  EXPECT_THAT(text_of(collector), HasSubstr("executor_pool_size_threads{name=\"io\"} 1\n"));
  hold(io, gate);
  for (int i = 0; i < 7; ++i) io.execute(nothing);
  for (int i = 0; i < 6; ++i) EXPECT_FALSE(io.try_execute(nothing));

  const std::string text = text_of(collector);
  for (const std::string line :
       {R"(completed_tasks_total{name="io"} 4)", R"(failed_tasks_total{name="io"} 1)",
        R"(rejected_tasks_total{name="io"} 6)", R"(dropped_tasks_total{name="io"} 7)",
        R"(caller_ran_tasks_total{name="io"} 0)", R"(active_threads{name="io"} 2)",
        R"(queued_tasks{name="io"} 5)", R"(queue_remaining_tasks{name="io"} 0)",
        R"(pool_size_threads{name="io"} 2)", R"(pool_core_threads{name="io"} 1)",
        R"(pool_max_threads{name="io"} 2)", R"(seconds_count{name="io"} 4)",
        R"(idle_seconds_bucket{name="io",le="+Inf"} 4)", R"(queue_remaining_tasks{name="cpu"} +Inf)",
        R"(pool_max_threads{name="cpu"} +Inf)"}) {
    EXPECT_THAT(text, HasSubstr("\nexecutor_" + line + '\n'));
  }
  EXPECT_THAT(text, Not(HasSubstr(R"(seconds_count{name="cpu"})")));
}

TEST(Prometheus, ANewPoolReplacesADeadOneButNoLiveOne) {
  PrometheusCollector collector;
  std::optional<Executor> first(std::in_place, Options{.name = "io", .core_size = 1});
  const SerialExecutor keeps_its_memory(*first);
  Executor second({.name = "io", .core_size = 2});
  const Executor third({.name = "io", .core_size = 3});
  collector.add(*first);
  EXPECT_THAT(message_of<std::invalid_argument>([&] { collector.add(second); }),
              HasSubstr("live pool named 'io'"));
  EXPECT_THAT(text_of(collector), HasSubstr("core_threads{name=\"io\"} 1\n"));
  first.reset();
  EXPECT_EQ(text_of(collector), "");

  collector.add(second);
  second.shutdown();
  ASSERT_TRUE(second.await_termination(patience));
  EXPECT_THAT(text_of(collector), HasSubstr("core_threads{name=\"io\"} 2\n"));
  collector.add(third);
  EXPECT_THAT(text_of(collector), HasSubstr("core_threads{name=\"io\"} 3\n"));
}

TEST(Prometheus, RefusesANameThatIsNotUtf8) {
  PrometheusCollector collector;
  for (const char* name : {"caf\xe9", "\xc0\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80", "cut \xe2\x82"})
    EXPECT_THROW(collector.add(Executor({.name = name})), std::invalid_argument) << name;
}

TEST(Prometheus, PoolsMayDieDuringAScrape) {
  PrometheusCollector collector;
  std::atomic<bool> done = false;
  together(2, [&](std::size_t thread) {
    while (thread == 0 && !done) EXPECT_LE(collector.Collect().size(), 13);
    for (std::size_t i = 0; thread == 1 && i < scaled(500); ++i) {
      Executor pool({.core_size = 1, .timings = true});
      collector.add(pool);
      pool.execute(nothing);
    }
    done = true;
  });
  EXPECT_EQ(text_of(collector), "");
}

TEST(Prometheus, AScrapeOverLoopbackPassesPromtool) {
  if (shell("command -v curl && command -v promtool").status != 0)
    GTEST_SKIP() << "needs curl and promtool, which `tools/dev setup` fetches";
  Executor plain;
  Executor odd({.name = "é\"} 1\nfake_total{a=\"\\", .timings = true});
  odd.submit(nothing).get();
  const auto collector = std::make_shared<PrometheusCollector>();
  collector->add(plain);
  collector->add(odd);
  prometheus::Exposer exposer("127.0.0.1:0", 1);
  exposer.RegisterCollectable(collector);
  const std::string scrape = "curl --silent --fail --noproxy 127.0.0.1 http://127.0.0.1:" +
                             std::to_string(exposer.GetListeningPorts().at(0)) + "/metrics";

  const std::string text = shell(scrape).output;
  EXPECT_THAT(text, HasSubstr(R"(executor_seconds_count{name="é\"} 1\nfake_total{a=\"\\"} 1)"));
  EXPECT_THAT(text, Not(HasSubstr("\nfake_total")));
  const Outcome checked = shell(scrape + " | promtool check metrics --extended");
  EXPECT_EQ(checked.status, 0) << checked.output;
  EXPECT_THAT(checked.output, HasSubstr("executor_idle_seconds"));
}

}  // namespace
}  // namespace creel::test
