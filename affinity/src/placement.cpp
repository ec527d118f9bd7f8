#include <creel/placement.hpp>

#include <optional>
#include <stdexcept>
#include <string>

#include <creel/cpus.hpp>

#include "text.hpp"

namespace creel {
namespace {

// The X of "name:X" or "name(X)".
std::optional<std::string_view> argument_of(std::string_view name, std::string_view text) {
  if (!text.starts_with(name)) return std::nullopt;
  text.remove_prefix(name.size());
  if (text.starts_with(':')) return text.substr(1);
  if (text.starts_with('(') && text.ends_with(')')) return text.substr(1, text.size() - 2);
  return std::nullopt;
}

std::optional<CpuList> parse_cpus(std::string_view text) {
  CpuList cpus;
  for (const std::string_view range : detail::split(text, ',')) {
    const auto ends = detail::split(range, '-');
    const auto first = detail::whole_number(ends.front());
    const auto last = detail::whole_number(ends.back());
    if (ends.size() > 2 || !first || !last || *first > *last) return std::nullopt;
    if (*last >= max_cpus || cpus.size() >= max_cpus) return std::nullopt;
    for (std::size_t cpu = *first; cpu <= *last; ++cpu) cpus.push_back(cpu);
  }
  return cpus;
}

}  // namespace

Placement parse_placement(std::string_view text) {
  if (text == "none") return Placement::none();
  if (text == "compact") return Placement::compact();
  if (text == "spread") return Placement::spread();
  if (const auto node = detail::whole_number(argument_of("numa_node", text).value_or(""))) {
    return Placement::numa_node(*node);
  }
  if (auto cpus = parse_cpus(argument_of("cpus", text).value_or("")))
    return Placement::cpus(std::move(*cpus));
  throw std::invalid_argument("placement is '" + std::string(text) +
                              "'; it must be none, compact, spread, numa_node:N, or a list such as "
                              "cpus:0-3,8 of CPUs below " +
                              std::to_string(max_cpus));
}

}  // namespace creel
