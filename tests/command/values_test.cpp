#include "tools/creel/values.hpp"

#include <gtest/gtest.h>

#include <stdexcept>

namespace creel::cli {
namespace {

using namespace std::chrono_literals;

TEST(FlagValues, DurationsNeedAUnit) {
  const std::pair<const char*, Duration> good[] = {{"500ns", 500ns}, {"200us", 200us}, {"1.5ms", 1500us},
                                                   {"60s", 1min},    {"2m", 120s},     {"1h", 60min},
                                                   {"0", 0s}};
  for (const auto& [text, duration] : good) EXPECT_DOUBLE_EQ(parse_duration(text).count(), duration.count());
  for (const char* text : {"", "5", "ms", "-1s", "5 s", "5sec", "1,5s", "nans", "infs", "1e308h"}) {
    EXPECT_THROW(static_cast<void>(parse_duration(text)), std::invalid_argument) << text;
  }
}

TEST(FlagValues, PercentagesNeedTheirSign) {
  EXPECT_DOUBLE_EQ(parse_percentage("0.1%"), 0.001);
  EXPECT_EQ(parse_percentage("0"), 0);
  for (const char* text : {"", "10", "%", "-5%", "5%%", "nan%"}) {
    EXPECT_THROW(static_cast<void>(parse_percentage(text)), std::invalid_argument) << text;
  }
}

TEST(FlagValues, CountsAreDecimalAndWhole) {
  EXPECT_EQ(parse_count("010"), 10U);
  for (const char* text : {"", "-1", "1.5", "0x10", "18446744073709551616"}) {
    EXPECT_THROW(static_cast<void>(parse_count(text)), std::invalid_argument) << text;
  }
}

TEST(FlagValues, NumbersAreFiniteAndNotNegative) {
  EXPECT_EQ(parse_number("2e3"), 2000);
  for (const char* text : {"", "-2", "inf", "nan", "1e999", "2x"}) {
    EXPECT_THROW(static_cast<void>(parse_number(text)), std::invalid_argument) << text;
  }
}

}  // namespace
}  // namespace creel::cli
