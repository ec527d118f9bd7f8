#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace creel::config {

/// A YAML node. An alias shares its anchor's node, and no node contains itself.
struct YamlNode {
  using Ptr = std::shared_ptr<const YamlNode>;
  enum class Kind { null, scalar, list, map };

  Kind kind = Kind::null;
  std::size_t line = 0;
  std::string tag{};  ///< Empty unless it is one that YAML itself does not define.
  std::string text{};
  std::vector<Ptr> children{};  ///< A map's keys and values alternate.
};

/// The root of each document. Throws a Fault for bad syntax, and for aliases that expand beyond reason.
[[nodiscard]] std::vector<YamlNode::Ptr> parse_documents(std::string_view yaml);

}  // namespace creel::config
