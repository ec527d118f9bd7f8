// oneTBB's parallel_for over a blocked_range, with its default partitioner, from inside its arena.

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "bench/compose/compose.hpp"

namespace creel::bench {

void loop_on_tbb(Meter& meter, const Loop& shape) {
  using Range = tbb::blocked_range<std::size_t>;
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, shape.threads);
  tbb::task_arena(static_cast<int>(shape.threads)).execute([&] {
    time_loops(meter, shape, [](std::size_t count, auto body) {
      tbb::parallel_for(Range(0, count), [body](const Range& range) {
        for (std::size_t i = range.begin(), end = range.end(); i < end; ++i) body(i);
      });
    });
  });
}

}  // namespace creel::bench
