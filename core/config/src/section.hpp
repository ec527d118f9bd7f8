#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "fault.hpp"
#include "yaml_tree.hpp"

namespace creel::config {

/// One value in a section, with nesting and merge keys undone.
struct Entry {
  std::string path;  ///< Dotted, from the document's root, as written.
  std::string key;   ///< The part of `path` below the section.
  std::size_t line = 0;
  YamlNode::Ptr value;  ///< Not a map, unless it is an empty one.

  [[noreturn]] void refuse(const std::string& cause) const { throw Fault{line, path, cause}; }
};

struct Section {
  std::size_t line = 0;
  std::vector<Entry> entries;
  YamlNode::Ptr document;
};

/// The section with this dotted name, in any spelling, nested or dotted. Throws a Fault if it is missing, is
/// given twice, or depends on a Spring profile.
[[nodiscard]] Section find_section(const std::vector<YamlNode::Ptr>& documents, std::string_view name);

/// Whether the document gives this dotted key a plain value or a list.
[[nodiscard]] bool defines(const YamlNode& document, std::string_view key);

}  // namespace creel::config
