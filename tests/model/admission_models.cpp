// Submitters against a full pool, wait_idle and shutdown.

#include <array>
#include <memory>
#include <utility>
#include <vector>

#include "pools.hpp"
#include "queues/src/sync/thread_slot.hpp"

namespace creel::model {
namespace {

/// Counts its task as settled when it is destroyed, whether it ran or not.
auto droppable(Fates& fates, std::size_t number) {
  const auto settle = [](auto* task) {
    (*task)();
    delete task;
  };
  using Settle = decltype(fates.task(0));
  return [task = std::unique_ptr<Settle, decltype(settle)>(new Settle(fates.task(number)))] {};
}

const Model room_blocked("room/blocked", 1000, [] {
  Fates fates;
  const std::size_t workers = 1 + choose(2);
  Options options = any_options(workers, workers, choose(2));
  options.on_saturation = Saturation::block;
  options.fair = maybe();
  Executor pool(options);
  const Actor other([&] {
    if (!pool.try_execute_for(fates.task(0), std::chrono::milliseconds(1))) fates.settle(0);
    pool.execute(fates.task(1));
  });
  for (std::size_t i = 2; i < 5; ++i) pool.execute(any_priority(options), fates.task(i));
  fates.await(5);
});

// The worker makes room and goes straight on to a task that waits for the blocked submitter.
const Model room_held("room/worker_is_held", 1500, [] {
  Count admitted;
  const std::size_t capacity = choose(16) == 0 ? 16 : 1;
  Options options = any_options(1, 1, capacity);
  options.on_saturation = Saturation::block;
  Executor pool(options);
  pool.execute(dawdle);
  pool.execute([&] { admitted.await(1); });
  for (std::size_t i = 0; i < capacity; ++i) pool.execute([] {});
  admitted.add();
});

const Model room_exact("room/exact_capacity", 1000, [] {
  Count release;
  const std::uint32_t capacity = choose(2);
  Executor pool(any_options(1 + choose(2), 2, capacity));
  if (maybe()) pool.submit([] {}).get();
  std::array<std::uint32_t, 2> accepted{};
  const auto fill = [&](std::uint32_t& count) {
    while (pool.try_execute([&] { release.await(1); })) ++count;
  };
  Actor other([&] { fill(accepted[0]); });
  fill(accepted[1]);
  other.join();
  require(accepted[0] + accepted[1] == 2 + capacity, "the pool holds max_size + capacity");
  release.add();
});

const Model room_no_false_rejection("room/no_false_rejection", 800, [] {
  Executor pool(any_options(1 + choose(2), 2, 0));
  const auto round_trips = [&] {
    for (int i = 0; i < 3; ++i) {
      auto future = pool.try_submit([] {});
      require(future.has_value(), "a task whose future is ready leaves room");
      if (future) future->get();
    }
  };
  const Actor other(round_trips);
  round_trips();
});

const Model room_evict("room/discard_oldest", 600, [] {
  Fates fates;
  Options options = any_options(1, 1, 1);
  options.on_saturation = Saturation::discard_oldest;
  Executor pool(options);
  Actor other([&] {
    for (std::size_t i = 0; i < 2; ++i) pool.execute(droppable(fates, i));
  });
  for (std::size_t i = 2; i < 5; ++i) pool.submit(droppable(fates, i));
  pool.wait_idle();
  other.join();
  pool.wait_idle();
  fates.require_all_settled();
  const Stats stats = pool.stats();
  require(stats.completed + stats.dropped + stats.rejected == 5, "each task is counted once");
});

const Model idle_wait("wait_idle/submit", 1500, [] {
  Fates fates;
  const std::size_t workers = 1 + choose(2);
  const Options options = any_options(workers, workers);
  Executor pool(options);
  const Actor other([&] {
    pool.execute([&] { pool.execute(any_priority(options), fates.task(0)); });
    pool.wait_idle();
    fates.require_settled(0);
  });
  Future<void> future = pool.submit(any_priority(options), fates.task(1));
  const bool cancelled = maybe() && future.cancel();
  pool.wait_idle();
  require(future.ready(), "the futures of earlier tasks are ready");
  if (!cancelled) fates.require_settled(1);
});

// The last outstanding task may be one whose copy threw after it had been accepted.
const Model idle_withdrawn("wait_idle/throwing_copy", 800, [] {
  struct Uncopyable {
    Uncopyable() = default;
    Uncopyable(const Uncopyable& /*other*/) { throw std::bad_alloc(); }
    void operator()() const { require(false, "a task whose submit throws never runs"); }
  };
  Executor pool(any_options(1, 1));
  if (maybe()) pool.execute([] {});
  const Actor waiter([&] { pool.wait_idle(); });
  try {
    const Uncopyable task;
    static_cast<void>(pool.try_execute(task));
  } catch (const std::bad_alloc&) {
    return;
  }
  require(false, "the copy's exception reaches the submitter");
});

void shut_down_under_submitters(bool now) {
  Fates fates;
  int terminations = 0;
  Options options = any_options(choose(3), 2, maybe() ? unlimited : choose(2));
  options.on_saturation = Saturation::block;
  options.on_terminated = [&] { ++terminations; };
  Executor pool(options);
  const auto submit_two = [&](std::size_t first) {
    for (std::size_t i = first; i < first + 2; ++i) {
      try {
        pool.execute(any_priority(options), fates.task(i));
      } catch (const RejectedError& error) {
        require(error.reason() == RejectedError::Reason::shut_down, "only a shutdown rejects");
        fates.settle(i);
      }
    }
  };
  Actor one([&] { submit_two(0); });
  Actor other([&] { submit_two(2); });
  fates.await(choose(3));
  dawdle();
  std::vector<Task> unrun;
  now ? void(unrun = pool.shutdown_now()) : pool.shutdown();
  pool.await_termination();
  require(terminations == 1, "on_terminated has been called once");
  const Stats stats = pool.stats();
  require(stats.accepted == stats.completed + unrun.size(), "a terminated pool holds no task");
  for (Task& task : unrun) task();
  one.join();
  other.join();
  fates.require_all_settled();
}

const Model shutdown_orderly("shutdown/submit", 1200, [] { shut_down_under_submitters(false); });
const Model shutdown_now("shutdown/now", 1200, [] { shut_down_under_submitters(true); });

// The submitter may still be inside `execute` when the last worker frees the pool.
const Model visit("visit/task_destroys_pool", 1000, [] {
  Options options = any_options(1, 1 + choose(2));
  auto* pool = new Executor(options);
  Actor([&] { pool->execute([] {}); }).join();  // Leaves a ThreadSlot to be reused.
  dawdle();
  const bool visits_again = maybe();
  pool->execute([pool] { delete pool; });
  if (visits_again) const sync::Visit elsewhere(&options);
});

}  // namespace
}  // namespace creel::model
