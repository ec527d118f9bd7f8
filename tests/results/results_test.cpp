#include "tools/results/results.hpp"

#include <gmock/gmock.h>

namespace creel::results {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::string file_with(const std::string& entries) {
  return R"({"context": {"num_cpus": 2, "host_name": "box", "caches": []}, "benchmarks": [)" + entries + "]}";
}

std::string entry(const std::string& name, const std::string& time, const std::string& more = "") {
  return R"({"name": ")" + name + R"(", "time_unit": "us", "cpu_time": 1, "real_time": )" + time + more + "}";
}

void expect_refused(const std::string& text, const std::string& cause) {
  EXPECT_THAT([&] { (void)parse_results(text); }, ThrowsMessage<ResultsError>(HasSubstr(cause))) << text;
}

TEST(Results, GathersInterleavedRepetitionsInNanoseconds) {
  const Results results =
      parse_results(file_with(entry("b", "1.5") + "," + entry("a", "7") + "," + entry("b", "2")));
  EXPECT_EQ(results.context, (std::map<std::string, std::string>{{"num_cpus", "2"}, {"host_name", "box"}}));
  ASSERT_EQ(results.benchmarks.size(), 2);
  const Benchmark& first = results.benchmarks[0];
  EXPECT_EQ(first.name, "b");
  ASSERT_EQ(first.runs.size(), 2);
  EXPECT_EQ(first.runs[0].real_ns, 1500);
  EXPECT_EQ(first.runs[1].real_ns, 2000);
  EXPECT_EQ(first.runs[1].cpu_ns, 1000);
  EXPECT_FALSE(first.ambiguous);
}

TEST(Results, KeepsOnlyFiniteCounters) {
  const Results results =
      parse_results(file_with(entry("a", "1", R"(, "threads": 1, "x": NaN, "y": -Infinity, "z": 4)")));
  EXPECT_EQ(results.benchmarks.at(0).runs.at(0).counters, (std::map<std::string, double>{{"z", 4}}));
}

TEST(Results, UsesTheMedianAggregateOnlyWhenThereAreNoRepetitions) {
  const std::string aggregate = R"(, "run_name": "a", "run_type": "aggregate", "aggregate_name": )";
  const std::string aggregates = entry("a_mean", "9", aggregate + R"("mean")") + "," +
                                 entry("a_median", "5", aggregate + R"("median")") + "," +
                                 entry("a_cv", "NaN", aggregate + R"("cv")");
  for (const auto& [entries, time] :
       {std::pair{aggregates, 5000}, {entry("a", "3") + "," + aggregates, 3000}}) {
    const Results results = parse_results(file_with(entries));
    ASSERT_EQ(results.benchmarks.size(), 1);
    ASSERT_EQ(results.benchmarks[0].runs.size(), 1);
    EXPECT_EQ(results.benchmarks[0].runs[0].real_ns, time);
  }
}

TEST(Results, ReadsErrorsAndSkips) {
  for (const char* fields : {R"(, "error_occurred": true, "error_message": "no disk")",
                             R"(, "skipped": true, "skip_message": "no disk")"}) {
    const Benchmark benchmark = parse_results(file_with(entry("a", "0", fields))).benchmarks.at(0);
    EXPECT_TRUE(benchmark.skipped);
    EXPECT_EQ(benchmark.reason, "no disk");
    EXPECT_TRUE(benchmark.runs.empty());
  }
}

TEST(Results, NoticesANameRegisteredTwice) {
  const std::string entries =
      entry("a", "1", R"(, "family_index": 0)") + "," + entry("a", "2", R"(, "family_index": 1)");
  EXPECT_TRUE(parse_results(file_with(entries)).benchmarks.at(0).ambiguous);
}

TEST(Results, AcceptsAByteOrderMark) {
  EXPECT_EQ(parse_results("\xEF\xBB\xBF" + file_with(entry("a", "1"))).benchmarks.size(), 1);
}

TEST(Results, RefusesEveryTruncation) {
  const std::string whole = file_with(entry("a", "1"));
  for (std::size_t size = 1; size < whole.size(); ++size) expect_refused(whole.substr(0, size), "cut off");
}

TEST(Results, RefusesForeignAndDamagedFiles) {
  expect_refused("", "empty");
  expect_refused("[1]", "not Google Benchmark's");
  expect_refused(R"({"name": "a package"})", "not Google Benchmark's");
  expect_refused(std::string(1000, '['), "not Google Benchmark's");
  expect_refused(file_with("") + "{}", "not JSON");
  expect_refused(file_with("7"), "entry 1 of \"benchmarks\": it has no name");
  expect_refused(file_with(entry("a", "NaN")), "real_time is negative or not finite");
  expect_refused(file_with(entry("a", "-1")), "real_time is negative");
  expect_refused(file_with(entry("a", R"("1")")), "real_time is not a number");
  expect_refused(file_with(R"({"name": "a", "time_unit": "min"})"), "time_unit");
}

TEST(Results, NamesTheFileItCannotRead) {
  EXPECT_THAT([] { (void)read_results("absent.json"); },
              ThrowsMessage<ResultsError>(HasSubstr("absent.json: No such file")));
  EXPECT_THAT([] { (void)read_results("."); }, ThrowsMessage<ResultsError>(HasSubstr("Is a directory")));
}

}  // namespace
}  // namespace creel::results
