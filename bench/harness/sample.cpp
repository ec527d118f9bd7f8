#include "bench/harness/sample.hpp"

#include <exception>
#include <limits>
#include <sstream>
#include <stdexcept>
#include <string_view>

#include "bench/harness/child.hpp"

namespace creel::bench {
namespace {

constexpr std::string_view error_prefix = "error ";

std::string answer(const std::function<Figures()>& measure) {
  std::ostringstream line;
  line.precision(std::numeric_limits<double>::max_digits10);
  try {
    for (const auto& [name, value] : measure()) line << name << ' ' << value << ' ';
  } catch (const std::exception& error) {
    line << error_prefix << error.what();
  }
  return line.str();
}

}  // namespace

Figures parse_figures(const std::string& line) {
  if (line.starts_with(error_prefix)) throw std::runtime_error(line.substr(error_prefix.size()));
  Figures figures;
  std::istringstream in(line);
  for (std::string name; in >> name;) {
    if (!(in >> figures[name])) throw std::runtime_error("no number for " + name);
  }
  return figures;
}

Figures isolated(const std::function<Figures()>& measure) {
  Child child([&](int socket) { send_line(socket, answer(measure)); });
  return parse_figures(child.read_line());
}

}  // namespace creel::bench
