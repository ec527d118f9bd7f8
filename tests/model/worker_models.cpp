// Submitters against workers that sleep, wake, start and retire. A model waits for its tasks before it
// destroys the pool, whose shutdown would wake a worker and so hide a stranded task.

#include <chrono>

#include "pools.hpp"

namespace creel::model {
namespace {

using namespace std::chrono_literals;

const Model sleep_submit("sleep/submit", 1500, [] {
  Fates fates;
  const std::size_t workers = 1 + choose(2);
  const Options options = any_options(workers, workers);
  Executor pool(options);
  const Actor other([&] { pool.execute(any_priority(options), fates.task(0)); });
  for (std::uint32_t i = 1; i < 4; ++i) {
    pool.execute(any_priority(options), fates.task(i));
    if (maybe()) fates.await(i + 1);
    dawdle();
  }
  fates.await(4);
});

// No task stays queued while a worker sleeps.
const Model sleep_barrier("sleep/barrier", 1500, [] {
  Count met;
  const std::uint32_t workers = 2 + choose(2);
  Options options = any_options(workers, workers, maybe() ? 0 : unlimited);
  options.prestart = true;
  if (choose(8) == 0) options.idle = Idle::spin;
  Executor pool(options);
  if (maybe()) pool.submit([] {}).get();
  dawdle();
  const auto submit = [&] { pool.execute(any_priority(options), [&] { met.meet(workers); }); };
  const Actor other(submit);
  for (std::uint32_t i = 1; i < workers; ++i) submit();
  met.await(workers);
});

// Whoever sees a task finished sees it admitted too, or it would find room that is not there.
const Model start_direct("start/counted_before_finished", 1500, [] {
  Count release;
  Options options = any_options(1, 1, 0);
  options.prestart = false;
  Executor pool(options);
  const auto hold = [&] { return pool.try_execute([&] { release.await(1); }); };
  bool other_holds = false;
  Actor other([&] {
    dawdle();
    other_holds = hold();
  });
  if (auto first = pool.try_submit([] {})) first->get();
  const bool holds = hold();
  other.join();
  require(holds != other_holds, "one worker without a queue holds one task");
  release.add();
});

const Model retire_submit("retire/submit", 1500, [] {
  Fates fates;
  const std::size_t core = choose(2);
  Options options = any_options(core, 1 + choose(2));
  options.core_timeout = core > 0;
  options.keep_alive = maybe() ? 1ns : 1ms;
  Executor pool(options);
  pool.execute(fates.task(0));
  const Actor other([&] {
    dawdle();
    pool.execute(any_priority(options), fates.task(1));
  });
  if (maybe()) fates.await(1);
  dawdle();
  pool.execute(any_priority(options), fates.task(2));
  fates.await(3);
});

const Model retire_resize("retire/resize", 1000, [] {
  Fates fates;
  const Options options = any_options(2, 2);
  Executor pool(options);
  pool.execute(fates.task(0));
  const Actor resizer([&] {
    dawdle();
    pool.resize(choose(2), 1);
  });
  for (std::size_t i = 1; i < 4; ++i) pool.execute(any_priority(options), fates.task(i));
  fates.await(4);
});

// A push that went by the old sizes gets its worker too.
const Model start_resize("start/resize", 1000, [] {
  Count met;
  Executor pool(any_options(1, 1));
  const Actor resizer([&] {
    dawdle();
    pool.resize(2, 2);
  });
  for (int i = 0; i < 2; ++i) pool.execute([&] { met.meet(2); });
  met.await(2);
});

const Model start_failure("start/failure", 800, [] {
  Fates fates;
  Options options = any_options(choose(2), 2, maybe() ? unlimited : choose(2));
  options.keep_alive = 1ms;
  Executor pool(options);
  const auto submit_two = [&](std::size_t first) {
    sync::per_thread<sync::Shortage>().of_threads = true;
    for (std::size_t i = first; i < first + 2; ++i) {
      if (!pool.try_execute(fates.task(i))) fates.settle(i);
    }
  };
  const Actor other([&] { submit_two(0); });
  submit_two(2);
  fates.await(4);
});

const Model timings_read("timings/first_task", 30, [] {
  Executor pool({.core_size = 1, .timings = true});
  Count ran;
  pool.execute([&] { ran.add(); });
  ran.await(1);
  dawdle();
  require(pool.timings().run.count() <= 1, "the histogram counts only what ran");
});

}  // namespace
}  // namespace creel::model
