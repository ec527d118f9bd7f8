// The rows of composition, with their targets.

#include <algorithm>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include <creel/creel.hpp>

#include "bench/build_facts.hpp"
#include "bench/catalog.hpp"
#include "bench/compose/compose.hpp"

namespace creel::bench {
namespace {

/// Within 5%.
constexpr double level = 100.0 / 105;
constexpr std::size_t batch = 100;

void chain_on_creel(Meter& meter, const Chain& shape) {
  Executor pool({.core_size = shape.workers, .prestart = true});
  time_chains(meter, shape, [&](std::size_t links) {
    Promise<std::size_t> start;
    Future<std::size_t> last = start.future();
    for (; links > 0; --links) last = std::move(last).then(pool, [](std::size_t value) { return value + 1; });
    start.set_value(0);
    return last.get();
  });
}

void loop_on_creel(Meter& meter, const Loop& shape, std::size_t workers) {
  Executor pool({.core_size = workers, .prestart = true});
  time_loops(meter, shape, [&](std::size_t count, auto body) { parallel_for(pool, 0, count, body); });
}

void add_chains(Catalog& rows) {
  for (const Chain& shape : {Chain{1, 1000}, {2, 1000}, {2, 10}}) {
    Row& row = rows.emplace_back("then/" + std::to_string(shape.links) + 'x' + std::to_string(shape.workers));
    row.on("creel", [shape](Meter& meter) { chain_on_creel(meter, shape); });
    if constexpr (built::folly) row.on("folly", [shape](Meter& meter) { chain_on_folly(meter, shape); });
    row.target("creel", 3);
  }
}

// `creel` has as many threads as oneTBB. `creel_full` has a worker for each CPU, and the caller besides.
void add_loops(Catalog& rows) {
  const std::size_t threads = std::max<std::size_t>(usable_cpus(), 2);
  for (const auto& [name, loop] : {std::pair{"small", Loop{threads, 1000, 1000, Loop::Cost::even}},
                                   {"large", Loop{threads, 2'000'000, 4, Loop::Cost::even}},
                                   {"rising", Loop{threads, 1000, 10, Loop::Cost::rising}},
                                   {"spike", Loop{threads, 1000, 10, Loop::Cost::spike}}}) {
    const Loop shape = loop;
    Row& row = rows.emplace_back(std::string("parallel_for/") + name);
    row.on("creel", [shape](Meter& meter) { loop_on_creel(meter, shape, shape.threads - 1); });
    row.on("creel_full", [shape](Meter& meter) { loop_on_creel(meter, shape, shape.threads); });
    if constexpr (built::tbb) row.on("tbb", [shape](Meter& meter) { loop_on_tbb(meter, shape); });
    row.target("creel", level).target("creel_full", level);
  }
}

std::size_t one() { return 1; }

std::vector<Future<std::size_t>> submit_batch(Executor& pool) {
  std::vector<Future<std::size_t>> futures(batch);
  for (Future<std::size_t>& future : futures) future = pool.submit(one);
  return futures;
}

Future<std::size_t> await_batch(Executor& pool) {
  co_await resume_on(pool);
  std::size_t sum = 0;
  while (sum < batch) sum += co_await pool.submit(one);
  co_return sum;
}

// Each of these is timed for one task of a batch, and returns whether the result was right.
void add_batches(Catalog& rows) {
  const auto add = [&](const std::string& name, const std::function<bool(Executor&)>& run) {
    rows.emplace_back("compose/" + name).on("creel", [run](Meter& meter) {
      Executor pool({.core_size = 2, .prestart = true});
      time_chains(meter, {2, batch}, [&](std::size_t) { return run(pool) ? batch : 0; });
    });
  };
  const std::vector tasks(batch, &one);
  add("when_all", [](Executor& pool) { return when_all(submit_batch(pool)).get().size() == batch; });
  add("when_any", [](Executor& pool) { return when_any(submit_batch(pool)).get() == 1; });
  add("invoke_all", [tasks](Executor& pool) { return invoke_all(pool, tasks).back().get() == 1; });
  add("invoke_any", [tasks](Executor& pool) { return invoke_any(pool, tasks) == 1; });
  add("co_await", [](Executor& pool) { return await_batch(pool).get() == batch; });
}

}  // namespace

void add_compose_rows(Catalog& catalog) {
  add_chains(catalog);
  add_loops(catalog);
  add_batches(catalog);
}

}  // namespace creel::bench
