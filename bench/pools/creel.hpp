#pragma once

#include <memory>

#include <creel/options.hpp>

#include "bench/pools/pool.hpp"

namespace creel::bench {

[[nodiscard]] std::unique_ptr<Pool> make_creel(const Options& options);

}  // namespace creel::bench
