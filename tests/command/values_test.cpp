#include "tools/creel/values.hpp"

#include <gtest/gtest.h>

#include <stdexcept>

namespace creel::cli {
namespace {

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
