#pragma once

#include <map>
#include <string_view>

#include "section.hpp"
#include "value.hpp"

namespace creel::config {

/// Whose defaults and conventions a section follows.
enum class Dialect { creel, spring, boot };

/// What a key sets. Several keys may set one field, in different forms.
enum class Field {
  name,
  core_size,
  max_size,
  queue,
  queue_capacity,
  queue_levels,
  growth,
  keep_alive,
  core_timeout,
  prestart,
  on_saturation,
  idle,
  fair,
  placement,
  stack_size,
  nice,
  timings,
  await_termination,
};

/// How a key's value reads, for the fields whose keys differ in that.
enum class Form { plain, name_prefix, seconds, numa_node, cpus };

struct Setting : Value {
  Form form;
};

/// A section's entries by field. They point into the section.
struct Settings {
  Dialect dialect = Dialect::creel;
  std::map<Field, Setting> fields;

  /// Null if the section does not set the field.
  [[nodiscard]] const Setting* find(Field field) const {
    const auto found = fields.find(field);
    return found == fields.end() ? nullptr : &found->second;
  }
};

/// Recognises each key. Throws a Fault for one that is unknown, has no counterpart, or sets a field twice.
[[nodiscard]] Settings recognise(const Section& section, std::string_view section_name);

/// The setting of the field that an error from `resolve` begins with, or null.
[[nodiscard]] const Setting* setting_blamed_by(const Settings& settings, std::string_view message);

}  // namespace creel::config
