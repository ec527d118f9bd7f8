#include <creel/config.hpp>

#include <gmock/gmock.h>

#include <cstdlib>
#include <string>

namespace {

using namespace std::chrono_literals;
using namespace creel;
using testing::HasSubstr;

const std::filesystem::path fixtures = FIXTURES;

Options io(const std::string& body, const Options& base = {}) {
  return parse_options("io:\n" + body, "io", base);
}

std::string error_of(const std::string& yaml, std::string_view section = "io") {
  try {
    (void)parse_options(yaml, section, {}, "f.yml");
  } catch (const ConfigError& error) {
    return error.what();
  }
  return "no error";
}

TEST(Config, ReadsTheSpringSample) {
  const Options o = load_options(fixtures / "application.yml", "spring.thread");
  EXPECT_EQ(o.name, "orders");
  EXPECT_EQ(o.core_size, 2);
  EXPECT_EQ(o.max_size, 4);
  EXPECT_EQ(o.queue, Queue::bounded(5));
  EXPECT_EQ(o.growth, Growth::queue_first);
  EXPECT_EQ(o.keep_alive, 30s);
  EXPECT_FALSE(o.core_timeout);
}

TEST(Config, ReadsTheNativeSampleOverABase) {
  bool called = false;
  const Options base{.fair = true, .on_terminated = [&] { called = true; }};
  const Options o = load_options(fixtures / "pools.yml", "io", base);
  EXPECT_EQ(o.name, "io");
  EXPECT_EQ(o.core_size, 4);
  EXPECT_EQ(o.max_size, 64);
  EXPECT_EQ(o.queue, Queue::bounded(1000));
  EXPECT_EQ(o.growth, Growth::threads_first);
  EXPECT_EQ(o.on_saturation, Saturation::block);
  EXPECT_TRUE(o.fair);
  o.on_terminated();
  EXPECT_TRUE(called);

  const Options compute = load_options(fixtures / "pools.yml", "compute");
  EXPECT_EQ(compute.placement, Placement::spread());
  EXPECT_EQ(compute.core_size, automatic);
}

TEST(Config, ReadsEveryOtherField) {
  const Options o =
      io("  name: db\n  core_timeout: yes\n  prestart: true\n  idle: park\n  fair: On\n  timings: true\n"
         "  stack_size: 256KiB\n  nice: -3\n  placement: {cpus: [0, 2]}\n  max_size: unlimited\n");
  EXPECT_EQ(o.name, "db");
  EXPECT_TRUE(o.core_timeout && o.prestart && o.fair && o.timings);
  EXPECT_EQ(o.idle, Idle::park);
  EXPECT_EQ(o.stack_size, 256 * 1024);
  EXPECT_EQ(o.nice, -3);
  EXPECT_EQ(o.placement, Placement::cpus({0, 2}));
  EXPECT_EQ(o.max_size, unlimited);
  EXPECT_EQ(io("  placement.cpus: 1, 3").placement, Placement::cpus({1, 3}));
  EXPECT_EQ(io("  placement: {numa_node: 1}").placement, Placement::numa_node(1));
}

TEST(Config, CombinesTheQueueKeys) {
  EXPECT_EQ(io("  queue_capacity: 7").queue, Queue::bounded(7));
  EXPECT_EQ(io("  queue_capacity: 0").queue, Queue::handoff());
  EXPECT_EQ(io("  queue_capacity: unlimited").queue, Queue::unbounded());
  EXPECT_EQ(io("  queue: sharded").queue, Queue::sharded());
  EXPECT_EQ(io("  queue: priority\n  queue_levels: 3").queue, Queue::priority(3));
  EXPECT_EQ(io("  queue_capacity: 9", {.queue = Queue::priority(3)}).queue, Queue::priority(3, 9));
  EXPECT_EQ(io("  queue: bounded", {.queue = Queue::bounded(4)}).queue, Queue::bounded(4));
  EXPECT_EQ(resolve(io("  max_size: 500")).growth, Growth::threads_first);
}

TEST(Config, SpringKeysBringSpringsDefaults) {
  const Options o = io("  maxPoolSize: 4", {.core_size = 3, .growth = Growth::threads_first});
  EXPECT_EQ(o.core_size, 1);
  EXPECT_EQ(o.queue, Queue::unbounded());
  EXPECT_EQ(o.growth, Growth::queue_first);
  EXPECT_EQ(io("  corePoolSize: 2").max_size, unlimited);
  EXPECT_EQ(io("  maxPoolSize: 2147483647").max_size, unlimited);
  EXPECT_EQ(io("  corePoolSize: 2\n  queueCapacity: -1").queue, Queue::handoff());
  EXPECT_EQ(io("  corePoolSize: 2\n  queueCapacity: 2147483647").queue, Queue::unbounded());
}

TEST(Config, SizesUnderPoolBringBootsDefaults) {
  const std::string yaml =
      "spring.task:\n  execution:\n    pool.max-size: 16\n    shutdown.await-termination: true\n";
  for (const char* section : {"spring.task.execution", "spring.task.execution.pool"}) {
    const Options o = parse_options(yaml, section);
    EXPECT_EQ(o.core_size, 8);
    EXPECT_EQ(o.max_size, 16);
    EXPECT_TRUE(o.core_timeout);
  }
  EXPECT_TRUE(io("  pool: {core-size: 2}").core_timeout);
  EXPECT_FALSE(parse_options("pool: {core_size: 2}", "pool").core_timeout);
}

TEST(Config, SpellingAndEncodingChangeNothing) {
  std::string utf16 = "\xff\xfe";
  for (const char c : std::string("app.io: {core_size: 3, keep_alive: 30s}\r\n")) utf16 += {c, '\0'};
  for (const std::string& yaml : std::initializer_list<std::string>{
           "\xef\xbb\xbf# 线程\r\napp:\r\n  io:\r\n    core_size: 3 # три\r\n    keep_alive: 30s\r\n",
           "app.io:\r  core_size: 3 # comment\r  keep_alive: 30s\r",
           "App.IO.CoreSize: '3'\napp: {io: {KEEP-ALIVE: \"PT30S\"}}",
           "other: 1\n---\napp.io:\n  core.size: +3\n  keep alive: 30000ms\n...\n",
           "d: &d {coreSize: 9, keep_alive: 30s}\napp:\n  io:\n    <<: *d\n    core_size: 3\n", utf16}) {
    const Options o = parse_options(yaml, "app.io");
    EXPECT_EQ(o.name, "io");
    EXPECT_EQ(o.core_size, 3) << yaml;
    EXPECT_EQ(o.keep_alive, 30s) << yaml;
  }
}

TEST(Config, ReadsTheEnvironment) {
  setenv("CREEL_TEST_SIZE", "6", 1);
  EXPECT_EQ(io("  core_size: ${CREEL_TEST_SIZE:2}").core_size, 6);
  EXPECT_EQ(io("  core_size: ${CREEL_TEST_UNSET:2}").core_size, 2);
  EXPECT_EQ(io("  keep_alive: ${CREEL_TEST_UNSET:${CREEL_TEST_SIZE}}s").keep_alive, 6s);
}

TEST(Config, ErrorsNameFileLineKeyAndCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"io:\n  core_sise: 2", "f.yml:2: io.core_sise: unknown key; did you mean 'core_size'?"},
      {"io:\n  max: 2", "did you mean 'max_size'?"},
      {"io:\n  core_size: 2\n  coreSize: 2", "f.yml:3: io.coreSize: is given twice"},
      {"io:\n  core_size: 2\n  corePoolSize: 2", "f.yml:3: io.corePoolSize: is given twice"},
      {"io: {fair: true}\nio.fair: true", "f.yml:2: io.fair: is given twice"},
      {"io: {fair: true}\nio: {nice: 1}", "f.yml:2: io: is given twice"},
      {"io:\n  keep_alive: 30", "f.yml:2: io.keep_alive: '30' is not a duration"},
      {"io:\n  keepAliveSeconds: 30ms", "not a whole number"},
      {"io:\n  core_size: 2.5", "not a whole number"},
      {"io:\n  core_size: 010", "octal"},
      {"io:\n  max_size: -1", "negative"},
      {"io:\n  max_size: 18446744073709551615", "too large"},
      {"io:\n  nice: 4294967297", "not a nice value"},
      {"io:\n  stack_size: 1.5MB", "not a size"},
      {"io:\n  core_size:", "has no value"},
      {"io:\n  core_size: [1]", "single value"},
      {"io:\n  name: !secret db", "unknown tag"},
      {"io:\n  growth: fast", "'fast' is not one of queue_first, threads_first"},
      {"io:\n  core_size: 4\n  max_size: 2", "f.yml:3: io.max_size: max_size is 2, below core_size 4"},
      {"io:\n  queue: bounded", "needs queue_capacity"},
      {"io:\n  queue: priority", "needs queue_levels"},
      {"io:\n  queue_levels: 2", "needs 'queue: priority'"},
      {"io:\n  queue: unbounded\n  queue_capacity: 5", "f.yml:3: io.queue_capacity: contradicts"},
      {"io:\n  decorate: x", "base Options"},
      {"io:\n  shutdown: {await-termination: false}", "cannot be honoured"},
      {"io:\n  shutdown: {await-termination-period: 5s}", "cannot be honoured"},
      {"io:\n  core_size: ${CREEL_TEST_UNSET}", "CREEL_TEST_UNSET is not set"},
      {"io:\n  core_size: ${app.size:2}", "another property"},
      {"creel_test_n: 3\nio:\n  core_size: ${creel_test_n:2}", "another property"},
      {"io:\n  name: ${A", "never closed"},
      {"io: {nice: 1}\n---\nio: {fair: true}", "f.yml:3: io: is set in two documents"},
      {"spring.config.activate.on-profile: prod\nio: {nice: 1}", "on-profile"},
      {"ios: {nice: 1}\nother: 2", "f.yml: io: the file has no such section; the nearest is 'ios'"},
      {"", "the file is empty"},
      {"io:\n\tfair: true\n\tnice: 1", "not tabs"},
      {"io:\n  name:\u00a0db\n  nice: 1", "no-break space"},
      {"io:\ncore_size: 2", "the section is empty"},
      {"io:\n  core_size:2", "not a section"},
      {"io:\n  name: \"db\n  core_size: 2\n", "a quote is never closed"},
      {"io: [1", "not valid YAML"},
      {",", "not valid YAML"},
      {"io: &a {queue: *a}", "contains it"},
  };
  for (const auto& [yaml, message] : cases) EXPECT_THAT(error_of(yaml), HasSubstr(message)) << yaml;
}

TEST(Config, RefusesHugeInput) {
  std::string bomb = "a0: &a0 [x, x]\n";
  for (int i = 1; i < 60; ++i) {
    const std::string previous = "*a" + std::to_string(i - 1);
    const std::string name = "a" + std::to_string(i);
    bomb.append(name).append(": &").append(name).append(" [").append(previous).append(", ").append(
        previous) += "]\n";
  }
  EXPECT_THAT(error_of(bomb + "io: {}"), HasSubstr("aliases expand"));
  EXPECT_THAT(error_of("io: {}\n" + std::string(1 << 20, '#')), HasSubstr("larger than 1 MiB"));
  EXPECT_THAT(error_of("io: " + std::string(5000, '[')), HasSubstr("levels deep"));
}

TEST(Config, SaysWhyAFileCannotBeRead) {
  using testing::ThrowsMessage;
  EXPECT_THAT([] { (void)load_options(fixtures / "none.yml", "io"); },
              ThrowsMessage<ConfigError>(HasSubstr("none.yml: cannot be read: No such file")));
  EXPECT_THAT([] { (void)load_options(fixtures, "io"); },
              ThrowsMessage<ConfigError>(HasSubstr("Is a directory")));
}

}  // namespace
