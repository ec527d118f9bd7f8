#pragma once

#include <cstddef>
#include <memory>

#include "bench/pools/pool.hpp"

namespace creel::bench {

/// A ring with spinning workers and nothing else, which shows what the hardware allows.
[[nodiscard]] std::unique_ptr<Pool> make_bare(std::size_t workers);

}  // namespace creel::bench
