// folly's futures on its CPUThreadPoolExecutor: via, then thenValue.

#include <folly/executors/CPUThreadPoolExecutor.h>
#include <folly/futures/Future.h>

#include <utility>

#include "bench/compose/compose.hpp"

namespace creel::bench {

void chain_on_folly(Meter& meter, const Chain& shape) {
  folly::CPUThreadPoolExecutor pool(std::pair(shape.workers, shape.workers));
  time_chains(meter, shape, [&](std::size_t links) {
    folly::Promise<std::size_t> start;
    folly::Future<std::size_t> last = start.getSemiFuture().via(&pool);
    for (; links > 0; --links) last = std::move(last).thenValue([](std::size_t value) { return value + 1; });
    start.setValue(0);
    return std::move(last).get();
  });
}

}  // namespace creel::bench
