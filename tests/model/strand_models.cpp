// SerialExecutor: its submitters against the holder that lets go, against shutdown, and against its own end.

#include <array>
#include <cstddef>

#include <creel/serial_executor.hpp>

#include "pools.hpp"

namespace creel::model {
namespace {

const Model strand_order("strand/order", 1500, [] {
  std::array<int, 2> next{};
  int total = 0;
  Count done;
  const std::size_t workers = 1 + choose(2);
  Executor pool(any_options(workers, workers));
  SerialExecutor strand(pool);
  const auto submit_two = [&](std::size_t own) {
    for (int i = 0; i < 2; ++i) {
      strand.execute([&, own, i] {
        require(next[own]++ == i && ++total <= 4, "tasks run in order, one at a time");
        done.add();
      });
      dawdle();
    }
  };
  const Actor other([&] { submit_two(0); });
  submit_two(1);
  done.await(4);
});

// A submitter that relies on another's turn finds that turn in the pool.
const Model strand_idle("strand/wait_idle", 2000, [] {
  bool ran = false;
  Count submitted;
  Executor pool(any_options(1, 1));
  SerialExecutor strand(pool);
  const Actor other([&] {
    strand.execute([] {});
    submitted.add();
  });
  maybe() ? dawdle() : submitted.await(1);
  strand.execute([&] { ran = true; });
  pool.wait_idle();
  require(ran, "wait_idle covers the strand's tasks");
});

// Each submitter has at most one task waiting, so there is always room.
const Model strand_capacity("strand/capacity", 800, [] {
  Executor pool(any_options(1, 1));
  SerialExecutor strand(pool, 2);
  const auto round_trips = [&] {
    for (int i = 0; i < 2; ++i) {
      try {
        strand.submit([] {}).get();
      } catch (const RejectedError&) {
        require(false, "a strand with room accepts");
      }
    }
  };
  const Actor one(round_trips);
  const Actor other(round_trips);
  dawdle();
  static_cast<void>(strand.backlog());
});

const Model strand_backlog("strand/backlog", 500, [] {
  Executor pool(any_options(1, 1));
  SerialExecutor strand(pool);
  const Actor submitter([&] { strand.execute([] {}); });
  for (int i = 0; i < 3; ++i, dawdle()) require(strand.backlog() <= 1, "the backlog counts only what exists");
});

const Model strand_shutdown("strand/shutdown", 1000, [] {
  int runs = 0;
  Executor pool(any_options(1, 2));
  SerialExecutor strand(pool);
  const auto submit_two = [&] {
    std::array futures{strand.submit([&] { ++runs; }), strand.submit([&] { ++runs; })};
    for (Future<void>& future : futures) {
      try {
        future.get();
      } catch (const RejectedError& error) {
        require(error.reason() == RejectedError::Reason::shut_down, "only a shutdown rejects");
      }
    }
  };
  const Actor one(submit_two);
  const Actor other(submit_two);
  dawdle();
  if (maybe()) return pool.shutdown();
  for (Task& turn : pool.shutdown_now()) {
    if (maybe()) turn();
  }
});

// A submitter that the shutdown refuses must leave alone what the strand accepted before.
const Model strand_refusal("strand/refusal_spares_the_backlog", 1500, [] {
  Executor pool(any_options(1, 1));
  SerialExecutor strand(pool);
  const Actor late([&] {
    try {
      strand.submit([] {}).get();
    } catch (const RejectedError& error) {
      require(error.reason() == RejectedError::Reason::shut_down, "only a shutdown rejects");
    }
  });
  dawdle();
  Future<int> first = strand.submit([] { return 1; });
  Future<int> second = strand.submit([] { return 2; });
  pool.shutdown();
  try {
    require(first.get() + second.get() == 3, "both have their values");
  } catch (const RejectedError&) {
    require(false, "the backlog runs");
  }
});

const Model strand_visit("strand/task_destroys_it", 800, [] {
  Executor pool(any_options(1, 2));
  auto* strand = new SerialExecutor(pool);
  strand->execute(dawdle);
  strand->execute([strand] { delete strand; });
});

}  // namespace
}  // namespace creel::model
