#include <creel/stats.hpp>

#include <array>
#include <ostream>

#include <creel/options.hpp>

namespace creel {

std::ostream& operator<<(std::ostream& out, State state) {
  constexpr std::array names{"running", "shutdown", "stop", "tidying", "terminated"};
  return out << names.at(static_cast<std::size_t>(state));
}

std::ostream& operator<<(std::ostream& out, const Stats& s) {
  out << "state=" << s.state << " core_size=" << s.core_size << " max_size=";
  s.max_size == unlimited ? out << "unlimited" : out << s.max_size;
  return out << " pool_size=" << s.pool_size << " largest_pool_size=" << s.largest_pool_size
             << " active=" << s.active << " queued=" << s.queued << " accepted=" << s.accepted
             << " completed=" << s.completed << " failed=" << s.failed << " dropped=" << s.dropped
             << " caller_ran=" << s.caller_ran << " rejected=" << s.rejected;
}

}  // namespace creel
