#pragma once

// The workloads of strands and timers, each written once for creel and Asio.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <thread>
#include <vector>

#include "bench/harness/footprint.hpp"
#include "bench/harness/meter.hpp"
#include "bench/harness/tally.hpp"

namespace creel::bench {

struct StrandShape {
  std::size_t submitters;
  std::size_t strands;
};

/// Floods the strands of a pool, in rotation. A Strand is made from the pool, and has `execute`.
template <class Strand, class Pool>
void flood_strands(Meter& meter, Pool& pool, StrandShape shape) {
  std::deque<Strand> strands;
  while (strands.size() < shape.strands) strands.emplace_back(pool);
  const std::size_t tasks = meter.sized(100'000);
  const auto submit_share = [&](std::size_t submitter) {
    auto strand = strands.begin();
    for (std::size_t id = submitter; id < tasks; id += shape.submitters) {
      strand->execute([id] { sign_off(id); });
      if (++strand == strands.end()) strand = strands.begin();
    }
  };
  meter.repeat([&] {
    const Tally tally;
    std::vector<std::jthread> others;
    meter.start();
    for (std::size_t other = 1; other < shape.submitters; ++other) others.emplace_back(submit_share, other);
    submit_share(0);
    tally.await(Completions::of_first(tasks));
    meter.stop(tasks);
  });
}

/// Signs off when it is destroyed, and so shows that a cancelled task has been freed.
class SignsOffWhenFreed {
 public:
  explicit SignsOffWhenFreed(std::uint64_t id) : id_(id) {}
  SignsOffWhenFreed(SignsOffWhenFreed&& other) noexcept : id_(other.id_) { other.id_ = moved; }
  ~SignsOffWhenFreed() {
    if (id_ != moved) sign_off(id_);
  }

 private:
  static constexpr std::uint64_t moved = UINT64_MAX;
  std::uint64_t id_;
};

/// Schedules a million tasks with scattered delays, cancels them all, and waits until each has been freed.
/// `schedule(delay, payload)` returns a handle that has `cancel`. `bytes` is the memory that stays.
template <class Schedule>
void schedule_and_cancel(Meter& meter, Schedule schedule) {
  using namespace std::chrono_literals;
  const std::size_t tasks = meter.sized(1'000'000);
  const Footprint before = footprint();
  meter.repeat([&] {
    const Tally tally;
    std::vector<decltype(schedule(1h, SignsOffWhenFreed(0)))> handles;
    handles.reserve(tasks);
    meter.start();
    for (std::size_t id = 0; id < tasks; ++id)
      handles.push_back(
          schedule(1h + std::chrono::milliseconds(id * 7919 % 1'000'003), SignsOffWhenFreed(id)));
    for (auto& handle : handles) handle.cancel();
    handles.clear();
    tally.await(Completions::of_first(tasks));
    meter.stop(tasks);
  });
  meter.set("bytes", growth_since(before));
}

void strands_on_asio(Meter& meter, std::size_t workers, StrandShape shape);
void timers_on_asio(Meter& meter, std::size_t workers);

}  // namespace creel::bench
