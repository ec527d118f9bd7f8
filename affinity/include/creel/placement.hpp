#pragma once

#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

namespace creel {

/// Where a pool's workers run. Every placement stays inside the CPU mask of the pool's creator.
class Placement {
 public:
  /// Which function made the placement; `none` for the default constructor.
  enum class Kind { none, compact, spread, numa_node, cpus };

  Placement() = default;

  /// The kernel moves workers freely.
  static Placement none() { return {}; }
  /// One CPU per worker, filling one core and cache after another.
  static Placement compact() { return Placement(Kind::compact); }
  /// One CPU per worker: every physical core, across caches and nodes, before any sibling.
  static Placement spread() { return Placement(Kind::spread); }
  /// Workers stay on the CPUs of this NUMA node.
  static Placement numa_node(std::size_t node) { return Placement(Kind::numa_node, {node}); }
  /// Workers stay on these CPUs, numbered as the kernel numbers them.
  static Placement cpus(std::vector<std::size_t> list) { return Placement(Kind::cpus, std::move(list)); }

  [[nodiscard]] Kind kind() const noexcept { return kind_; }
  /// The node of `numa_node`, or the list of `cpus`.
  [[nodiscard]] const std::vector<std::size_t>& ids() const noexcept { return ids_; }

  friend bool operator==(const Placement&, const Placement&) = default;

 private:
  explicit Placement(Kind kind, std::vector<std::size_t> ids = {}) : kind_(kind), ids_(std::move(ids)) {}

  Kind kind_ = Kind::none;
  std::vector<std::size_t> ids_;
};

/// Reads "none", "compact", "spread", "numa_node:1" or "cpus:0-3,8"; the last two may also be written
/// "numa_node(1)" and "cpus(0-3,8)". Anything else is std::invalid_argument.
[[nodiscard]] Placement parse_placement(std::string_view text);

}  // namespace creel
