#include <string>

#include "fuzz/fuzz.hpp"
#include "tools/report/benchmarks.hpp"

// Follows the results on to the page, so that their figures reach the statistics too.
void creel::fuzz::check_input(std::string_view input) {
  try {
    const std::string html = report::benchmark_page(results::parse_results(input)).html();
    require(!html.contains("<i>"), "the seeds' markup stays text");
  } catch (const results::ResultsError& error) {
    require_one_line(error);
  }
}
