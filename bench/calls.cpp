// The cost of each public call that the workloads do not reach, and of a submit to a saturated pool.

#include <functional>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <vector>

#include <creel/executor.hpp>

#include "bench/catalog.hpp"
#include "bench/harness/tally.hpp"
#include "bench/workloads/hold.hpp"

namespace creel::bench {
namespace {

using namespace std::chrono_literals;
using Measure = std::function<void(Meter&)>;

constexpr std::size_t flood_size = 50'000;
constexpr std::size_t small_capacity = 64;

void require(bool condition, const char* otherwise) {
  if (!condition) throw std::runtime_error(otherwise);
}

auto task(std::uint64_t id) {
  return [id] { sign_off(id); };
}

Options warm(Options options = {}, std::size_t workers = 2) {
  options.core_size = workers;
  options.prestart = true;
  return options;
}

// A pool of one worker that takes no task for as long as this lives.
class HeldPool {
 public:
  explicit HeldPool(const Options& options = {}) : pool_(warm(options, 1)) {
    pool_.execute([this] { hold_.run(0); });
    hold_.await_held();
  }
  ~HeldPool() { hold_.release(); }

  Executor* operator->() { return &pool_; }

 private:
  Hold hold_;
  Executor pool_;
};

// Times `call(pool, id)`, each of which has one task run, until the last of them has finished.
template <class Call>
Measure submitting(const Options& options, std::size_t calls, Call call) {
  return [=](Meter& meter) {
    Executor pool(warm(options));
    const std::size_t count = meter.sized(calls);
    meter.repeat([&] {
      const Tally tally;
      meter.start();
      for (std::size_t id = 0; id < count; ++id) call(pool, id);
      tally.await(Completions::of_first(count));
      meter.stop(count);
    });
  };
}

template <class Call>
void time_calls(Meter& meter, std::size_t count, Call call) {
  meter.start();
  for (std::size_t index = 0; index < count; ++index) call(index);
  meter.stop(count);
}

// Times `call(pool, index)` on an idle pool.
template <class Call>
Measure asking(Call call) {
  return [=](Meter& meter) {
    Executor pool(warm());
    meter.repeat(
        [&] { time_calls(meter, meter.sized(10'000), [&](std::size_t index) { call(pool, index); }); });
  };
}

// Times `call(future)`, which must return true, on the futures of queued tasks.
template <class Call>
Measure on_queued_futures(Call call) {
  return [=](Meter& meter) {
    meter.repeat([&] {
      HeldPool pool;
      std::vector<Future<void>> queued;
      while (queued.size() < meter.sized(10'000)) queued.push_back(pool->submit([] {}));
      time_calls(meter, queued.size(), [&](std::size_t index) {
        require(call(queued[index]), "wrong answer about a queued task");
      });
    });
  };
}

void hand_back(Meter& meter) {
  const std::size_t count = meter.sized(flood_size);
  meter.repeat([&] {
    HeldPool pool;
    for (std::size_t id = 0; id < count; ++id) pool->execute(task(id));
    meter.start();
    const std::vector<Task> unrun = pool->shutdown_now();
    meter.stop(count);
    require(unrun.size() == count, "shutdown_now lost tasks");
  });
}

Measure constructing(const Options& options) {
  return [=](Meter& meter) {
    meter.repeat([&] {
      time_calls(meter, meter.sized(20), [&](std::size_t) {
        Executor pool(options);
        pool.shutdown();
        require(pool.await_termination(1min), "the pool did not terminate");
      });
    });
  };
}

// Times `call(pool)` on a full pool. Each call must add one to the total `outcome`.
template <class Call>
Measure saturated(const SaturationPolicy& policy, std::uint64_t Stats::* outcome, Call call) {
  return [=](Meter& meter) {
    HeldPool pool({.queue = Queue::bounded(small_capacity), .on_saturation = policy});
    for (std::size_t id = 0; id < small_capacity; ++id) pool->execute(task(id));
    const std::size_t count = meter.sized(2'000);
    meter.repeat([&] {
      const std::uint64_t before = pool->stats().*outcome;
      time_calls(meter, count, [&](std::size_t) { call(pool); });
      require(pool->stats().*outcome == before + count, "the policy was not applied to each task");
    });
  };
}

void add_calls(Catalog& rows) {
  const auto add = [&](const std::string& name, const Measure& measure) {
    rows.emplace_back("call/" + name).on("creel", measure);
  };
  add("execute", submitting({}, flood_size, [](Executor& pool, auto id) { pool.execute(task(id)); }));
  add("execute_stop_token", submitting({}, flood_size, [](Executor& pool, auto id) {
        pool.execute([id](const std::stop_token&) { sign_off(id); });
      }));
  add("execute_priority", submitting({.queue = Queue::priority(4)}, flood_size, [](Executor& pool, auto id) {
        pool.execute(Priority{id % 4}, task(id));
      }));
  add("try_execute", submitting({}, flood_size, [](Executor& pool, auto id) {
        require(pool.try_execute(task(id)), "refused");
      }));
  add("try_execute_for", submitting({}, flood_size, [](Executor& pool, auto id) {
        require(pool.try_execute_for(task(id), 1s), "refused");
      }));
  add("submit_unread",
      submitting({}, flood_size, [](Executor& pool, auto id) { static_cast<void>(pool.submit(task(id))); }));
  add("try_submit", submitting({}, flood_size, [](Executor& pool, auto id) {
        require(pool.try_submit(task(id)).has_value(), "refused");
      }));
  add("try_submit_for", submitting({}, flood_size, [](Executor& pool, auto id) {
        require(pool.try_submit_for(task(id), 1s).has_value(), "refused");
      }));
  add("submit_and_wait_for", submitting({}, 200, [](Executor& pool, auto id) {
        require(pool.submit(task(id)).wait_for(1min), "timed out");
      }));
  add("execute_and_wait_idle", submitting({}, 200, [](Executor& pool, auto id) {
        pool.execute(task(id));
        pool.wait_idle();
      }));

  add("wait_idle", asking([](Executor& pool, auto) { pool.wait_idle(); }));
  add("stats", asking([](Executor& pool, auto) { require(pool.stats().pool_size == 2, "wrong size"); }));
  add("state", asking([](Executor& pool, auto) { require(pool.state() == State::running, "not running"); }));
  add("options", asking([](Executor& pool, auto) { require(pool.options().core_size == 2, "wrong size"); }));
  add("resize", asking([](Executor& pool, auto index) { pool.resize(2, 2 + index % 2); }));

  add("cancel", on_queued_futures([](Future<void>& future) { return future.cancel(); }));
  add("ready", on_queued_futures([](Future<void>& future) { return !future.ready(); }));
  add("shutdown_now", hand_back);
  add("construct", constructing({}));
  add("construct_prestarted", constructing(warm()));
}

void add_policies(Catalog& rows) {
  const auto add = [&](const std::string& name, const Measure& measure) {
    rows.emplace_back("saturated/" + name).on("creel", measure);
  };
  const auto execute = [](HeldPool& pool) { pool->execute(task(0)); };
  add("abort", saturated(Saturation::abort, &Stats::rejected, [](HeldPool& pool) {
        try {
          pool->execute(task(0));
        } catch (const RejectedError&) {
          return;
        }
        throw std::runtime_error("a full pool accepted a task");
      }));
  add("caller_runs", saturated(Saturation::caller_runs, &Stats::caller_ran, execute));
  add("discard", saturated(Saturation::discard, &Stats::rejected, execute));
  add("discard_oldest", saturated(Saturation::discard_oldest, &Stats::dropped, execute));
  add("handler", saturated([](Task&&, Executor&) {}, &Stats::rejected, execute));
  add("try_execute", saturated(Saturation::abort, &Stats::rejected,
                               [](HeldPool& pool) { static_cast<void>(pool->try_execute(task(0))); }));

  // A submitter that blocks needs workers that move, so these are floods through a short queue.
  for (const bool fair : {false, true}) {
    const Options options{
        .queue = Queue::bounded(small_capacity), .on_saturation = Saturation::block, .fair = fair};
    add(fair ? "block_fair" : "block",
        submitting(options, 10'000, [](Executor& pool, auto id) { pool.execute(task(id)); }));
  }
}

}  // namespace

void add_call_rows(Catalog& catalog) {
  add_calls(catalog);
  add_policies(catalog);
}

}  // namespace creel::bench
