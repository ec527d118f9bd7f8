#pragma once

#include <string_view>

#include <creel/options.hpp>

#include "settings.hpp"

namespace creel::config {

/// Sets the defaults of the section's dialect, then what the section says. Throws a Fault for a bad value.
void apply_settings(const Settings& settings, std::string_view section_name, Options& options);

}  // namespace creel::config
