#include <creel/duration_text.hpp>

#include <gtest/gtest.h>

#include <stdexcept>

namespace {

using namespace std::chrono_literals;
using creel::format_duration;
using creel::parse_duration;

TEST(DurationText, ReadsUnitsAndIso) {
  const std::pair<const char*, creel::Duration> cases[] = {
      {"0", 0s},      {"250ns", 250ns},  {"200us", 200us}, {"200µs", 200us}, {"1.5 ms", 1500us},
      {"30S", 30s},   {"2m", 2min},      {"2min", 2min},   {"1h30m", 90min}, {"2d", 48h},
      {"PT30S", 30s}, {"pt0.5s", 500ms}, {"PT1M", 1min},   {"P1DT2H", 26h},  {"1e3ms", 1s}};
  for (const auto& [text, time] : cases) EXPECT_EQ(parse_duration(text), time) << text;
}

TEST(DurationText, RefusesTheRest) {
  for (const char* text :
       {"",     " ",    "30",     "s", "-1s", "1s-1ms", "1s1s", "1s 5", "1,5s",  "30x",
        "infs", "nans", "1e308d", "P", "PT",  "P1M",    "P1DT", "PT30", "PT-1S", "PT1S1H"}) {
    EXPECT_THROW((void)parse_duration(text), std::invalid_argument) << text;
  }
}

TEST(DurationText, WritesThreeDigits) {
  EXPECT_EQ(format_duration(0s), "0us");
  EXPECT_EQ(format_duration(999.7us), "1ms");
  EXPECT_EQ(format_duration(12'345us), "12.3ms");
  EXPECT_EQ(format_duration(1min), "60s");
  EXPECT_EQ(format_duration(1h), "3600s");
}

}  // namespace
