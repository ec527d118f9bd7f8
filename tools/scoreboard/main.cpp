// creel-scoreboard, with which bench/run prints its tables.

#include <exception>
#include <iostream>
#include <string_view>

#include "tools/scoreboard/table.hpp"

int main(int argc, char** argv) {
  using namespace creel::scoreboard;
  const std::string_view table = argc == 4 ? argv[1] : "";
  const std::string_view style = argc == 4 ? argv[2] : "";
  if ((table != "scores" && table != "pools") || (style != "plain" && style != "markdown")) {
    std::cerr << "usage: creel-scoreboard scores|pools plain|markdown RESULTS.json\n";
    return 2;
  }
  try {
    const auto print = table == "scores" ? score_table : pool_table;
    std::cout << print(creel::results::read_results(argv[3]),
                       style == "plain" ? Style::plain : Style::markdown);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "creel-scoreboard: " << error.what() << '\n';
    return 2;
  }
}
