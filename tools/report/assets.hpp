#pragma once

// Files that the build embeds.

namespace creel::report {

extern const char* const chart_js;  ///< The system's Chart.js, with its licence notice.
extern const char* const page_css;
extern const char* const page_js;

}  // namespace creel::report
