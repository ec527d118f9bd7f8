#pragma once

#include <string>

// Figures as people read them: three significant digits, and "?" for one that is not finite.

namespace creel::results {

/// Such as "0.0123", "12.3" or "12345".
[[nodiscard]] std::string number_text(double number);

/// Such as "12.3 ns" or "4.00 ms".
[[nodiscard]] std::string time_text(double nanoseconds);

}  // namespace creel::results
