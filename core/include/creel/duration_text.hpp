#pragma once

#include <string>
#include <string_view>

#include <creel/duration.hpp>

namespace creel {

/// Reads "30s", "1.5 ms", "1h30m" or ISO 8601's "PT30S", in any case. The units are ns, us, ms, s, m (or
/// min), h and d, and only 0 needs none. Anything else, a negative time included, is std::invalid_argument.
[[nodiscard]] Duration parse_duration(std::string_view text);

/// The time to three significant digits, as "250us" or "1.5s", which parse_duration reads.
[[nodiscard]] std::string format_duration(Duration time);

}  // namespace creel
