#include "bench/harness/footprint.hpp"

#include <algorithm>
#include <fstream>
#include <stdexcept>
#include <string>

#include <malloc.h>

namespace creel::bench {
namespace {

double anonymous_bytes() {
  std::ifstream rollup("/proc/self/smaps_rollup");
  for (std::string word; rollup >> word;) {
    if (double kib = 0; word == "Anonymous:" && rollup >> kib) return kib * 1024;
  }
  throw std::runtime_error("cannot read /proc/self/smaps_rollup");
}

}  // namespace

// What the pool has freed is not the pool's, so it goes back to the kernel first.
Footprint footprint() {
  malloc_trim(0);
  const struct mallinfo2 heap = mallinfo2();
  return {static_cast<double>(heap.uordblks + heap.hblkhd), anonymous_bytes()};
}

double growth_since(const Footprint& before) {
  const Footprint now = footprint();
  return std::max(now.heap - before.heap, now.resident - before.resident);
}

}  // namespace creel::bench
