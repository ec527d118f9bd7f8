#include <sstream>
#include <string>

#include <creel/sizing/trace.hpp>

#include "fuzz/fuzz.hpp"

void creel::fuzz::check_input(std::string_view input) {
  std::istringstream in{std::string(input)};
  try {
    const sizing::Trace trace = sizing::read_trace(in, "input");
    sizing::check(trace.jobs);
    require(trace.jobs.front().arrival == Duration::zero(), "the first task arrives at time 0");
    require(trace.unmeasured < trace.jobs.size(), "some task has times of its own");
  } catch (const sizing::TraceError& error) {
    require_one_line(error);
  }
}
