// Strands, delayed tasks, drain, and the cost of timings.

#include "bench/services.hpp"

#include <span>
#include <stdexcept>
#include <string>
#include <utility>

#include <creel/drain.hpp>
#include <creel/executor.hpp>
#include <creel/scheduler.hpp>
#include <creel/serial_executor.hpp>

#include "bench/build_facts.hpp"
#include "bench/catalog.hpp"
#include "bench/harness/cpus.hpp"
#include "bench/harness/cycle_clock.hpp"
#include "bench/harness/quantile.hpp"
#include "bench/workloads/hold.hpp"

namespace creel::bench {
namespace {

constexpr std::size_t workers = 2;

void timers_on_creel(Meter& meter) {
  Executor pool({.core_size = workers, .prestart = true});
  Scheduler scheduler(pool);
  schedule_and_cancel(meter, [&](std::chrono::nanoseconds delay, SignsOffWhenFreed payload) {
    return scheduler.submit_after(delay, [payload = std::move(payload)] {});
  });
}

// Fills a held worker's queue and drains it, on one CPU, so that the submitter's share and the worker's add
// up. `added_ns` is against a pool without.
template <class Submit>
void cost_of_timings(Meter& meter, Submit submit) {
  const std::vector<std::size_t> cpus = allowed_cpus();
  confine_to(std::span(cpus).last(1));
  Executor plain({.core_size = 1, .prestart = true});
  Executor timed({.core_size = 1, .prestart = true, .timings = true});
  const std::size_t tasks = meter.sized(5'000);
  const auto flood_ns = [&](Executor& pool) {
    const Tally tally;
    Hold hold;
    pool.execute([&] { hold.run(0); });
    hold.await_held();
    const auto began = ticks();
    for (std::size_t id = 0; id < tasks; ++id) submit(pool, [id] { sign_off(id); });
    hold.release();
    pool.wait_idle();
    tally.await(Completions::of_first(tasks));
    return ns_between(began, ticks()) / static_cast<double>(tasks);
  };
  std::vector<double> added;
  meter.repeat([&] {
    const double without = flood_ns(plain);
    meter.start();
    const double with = flood_ns(timed);
    meter.stop(tasks);
    if (meter.timed()) added.push_back(with - without);
  });
  if (timed.timings().run.count() != timed.stats().completed)
    throw std::runtime_error("a task was not timed");
  meter.set("added_ns", quantile(added, 500));
}

void drain_two_pools(Meter& meter) {
  meter.repeat([&] {
    Executor io({.core_size = workers, .prestart = true});
    Executor cpu({.core_size = workers, .prestart = true});
    const Tally tally;
    meter.start();
    io.execute([&] { cpu.execute([] { sign_off(0); }); });
    if (!drain(std::chrono::minutes(1), io, cpu)) throw std::runtime_error("the pools did not drain");
    meter.stop(1);
    tally.await(Completions::of_first(1));
  });
}

}  // namespace

void add_service_rows(Catalog& catalog) {
  for (const auto& [name, chosen] :
       {std::pair{"1x2", StrandShape{1, 1}}, {"2x2", {2, 1}}, {"64_strands", {1, 64}}}) {
    const StrandShape shape = chosen;
    Row& row = catalog.emplace_back(std::string("strand/") + name).on("creel", [shape](Meter& meter) {
      Executor pool({.core_size = workers, .prestart = true});
      flood_strands<SerialExecutor>(meter, pool, shape);
    });
    if constexpr (built::asio)
      row.on("asio", [shape](Meter& meter) { strands_on_asio(meter, workers, shape); });
    row.target("creel", 3);
  }

  Row& timers = catalog.emplace_back("timers/million").on("creel", timers_on_creel);
  if constexpr (built::asio) timers.on("asio", [](Meter& meter) { timers_on_asio(meter, workers); });
  timers.target("creel", 1).limit("creel", "bytes", 256 * 1024);

  const auto add_timings = [&](const char* name, auto submit) {
    catalog.emplace_back(name)
        .on("creel", [submit](Meter& meter) { cost_of_timings(meter, submit); })
        .limit("creel", "added_ns", 100);
  };
  add_timings("timings/execute", [](Executor& pool, auto task) { pool.execute(task); });
  add_timings("timings/submit", [](Executor& pool, auto task) { static_cast<void>(pool.submit(task)); });

  catalog.emplace_back("call/drain").on("creel", drain_two_pools);
}

}  // namespace creel::bench
