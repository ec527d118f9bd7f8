#pragma once

namespace creel::bench {

/// The process's memory, in bytes. The heap's own count misses direct mappings, and the resident size misses
/// what is not yet touched.
struct Footprint {
  double heap;
  double resident;
};

[[nodiscard]] Footprint footprint();
/// The larger growth of the two.
[[nodiscard]] double growth_since(const Footprint& before);

}  // namespace creel::bench
