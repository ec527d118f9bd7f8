#include "bench/pools/creel.hpp"

#include <creel/executor.hpp>

#include "bench/pools/pool_of.hpp"

namespace creel::bench {

// An Executor is an Adapter as it stands.
std::unique_ptr<Pool> make_creel(const Options& options) {
  return std::make_unique<PoolOf<Executor>>(options);
}

}  // namespace creel::bench
