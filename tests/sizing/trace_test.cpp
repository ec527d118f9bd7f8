#include <creel/sizing/trace.hpp>

#include <gmock/gmock.h>

#include <sstream>

namespace {

using namespace std::chrono_literals;
using namespace creel::sizing;
using testing::HasSubstr;
using testing::ThrowsMessage;

const std::string header = "arrival_us,cpu_us,blocked_us\n";

Trace read(const std::string& text) {
  std::istringstream in(text);
  return read_trace(in, "t.csv");
}

TEST(Trace, ReadsWhatSpreadsheetsSave) {
  const std::vector<Job> clean{{0us, 1500us, 0us}, {20us, 2500ns, 7us}};
  for (const std::string& text : std::initializer_list<std::string>{
           header + "0,1500,0\n20,2.5,7",
           "\ufeffarrival_us,cpu_us,blocked_us\r\n0,1500,0\r\n20,2.5,7\r\n",
           "arrival_us,cpu_us,blocked_us\r0,1500,0\r20,2.5,7\r",
           "sep=;\narrival_us;cpu_us;blocked_us\n0;1500;0\n20;2,5;7\n",
           "Blocked (µs)\tnote\tCPU_US\tArrival us\n0\t\"a\tb\nc\"\t1500\t0\n7\t\t2.5\t20\n",
           "Monday's load,,\n\n" + header + ",,\n\"0\", 1.5e3 ,0\n\n20,2.5,+7,\n,,\n",
           header + "1700000000000020,2.5,7\n1700000000000000,1500,0\n",
       }) {
    EXPECT_EQ(read(text).jobs, clean) << text;
  }
}

TEST(Trace, GivesUnrunTasksTheTimesOfOthers) {
  const Trace trace = read("arrival_us,cpu_us,blocked_us,outcome\n0,5,6,ran\n1,,,unrun\n2,,,unfinished\n");
  EXPECT_EQ(trace.unmeasured, 2);
  EXPECT_EQ(trace.jobs, (std::vector<Job>{{0us, 5us, 6us}, {1us, 5us, 6us}, {2us, 5us, 6us}}));
}

TEST(Trace, ErrorsNameLineAndCause) {
  const std::pair<std::string, const char*> cases[] = {
      {"", "t.csv: no header"},
      {header, "no tasks"},
      {"arrival_us,cpu_ms,blocked_us\n0,1,2", "t.csv:1: the header has no column cpu_us"},
      {"arrival_us,cpu_us,blocked_us,CPU us\n", "two columns cpu_us"},
      {header + "0,1,2\n\n1,-1,2", "t.csv:4: cpu_us is '-1', which is negative"},
      {header + "0,,2", "t.csv:2: cpu_us is missing"},
      {header + "0,,", "cpu_us is missing"},
      {header + "0,1", "blocked_us is missing"},
      {header + "0,1ms,2", "not a plain number"},
      {header + "0,nan,2", "not a plain number"},
      {header + "0,\"1,500\",2", "not a plain number"},
      {header + "0,1,500,2", "4 cells"},
      {header + "1700000000000000000,1,2", "too large"},
      {header + "1.7E+15,1,2", "lost digits"},
      {"arrival_us;cpu_us;blocked_us\n0;1.500;2", "t.csv:2: cpu_us is '1.500', where the separator could"},
      {header + "0,1,\"2\n1,1,1\n", "t.csv:2: a quote is never closed"},
      {"arrival_us,cpu_us,blocked_us,outcome\n0,,,unrun", "no task of the trace ran"},
      {std::string("a\0b\0", 4), "binary"},
  };
  for (const auto& entry : cases) {
    EXPECT_THAT([&] { (void)read(entry.first); }, ThrowsMessage<TraceError>(HasSubstr(entry.second)));
  }
}

TEST(Trace, SaysWhyAFileCannotBeRead) {
  EXPECT_THAT([] { (void)read_trace(FIXTURES "/none.csv"); },
              ThrowsMessage<TraceError>(HasSubstr("No such file")));
  EXPECT_THAT([] { (void)read_trace(FIXTURES); }, ThrowsMessage<TraceError>(HasSubstr("Is a directory")));
}

}  // namespace
