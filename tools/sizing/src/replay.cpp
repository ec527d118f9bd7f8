#include <creel/sizing/replay.hpp>

#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <future>
#include <thread>
#include <utility>
#include <vector>

#include <creel/cpus.hpp>
#include <creel/detail/thread_times.hpp>
#include <creel/executor.hpp>

namespace creel::sizing {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// The first version of the kernel's struct sched_attr, which older C libraries lack.
struct SchedulerAttributes {
  std::uint32_t size = sizeof(SchedulerAttributes);
  std::uint32_t policy = SCHED_OTHER;
  std::uint64_t flags = 1;  // SCHED_FLAG_RESET_ON_FORK: workers get the usual slice
  std::int32_t nice = getpriority(PRIO_PROCESS, 0);
  std::uint32_t priority = 0;
  std::uint64_t slice_ns = 100'000;
  std::uint64_t deadline_ns = 0;
  std::uint64_t period_ns = 0;
};

// Makes this thread's sleeps, and those of threads that it starts, end on time. From Linux 6.12 a short slice
// also lets it go ahead of busy workers. If the kernel refuses, submits are late, and the latencies show it.
void become_punctual() {
  prctl(PR_SET_TIMERSLACK, 1UL);
  const SchedulerAttributes attributes;
  syscall(SYS_sched_setattr, 0, &attributes, 0);
}

// Reading the CPU clock is a system call at which the kernel may switch threads. Real work makes none, so
// most of the spin is on the wall clock.
void compute_for(Duration cpu) {
  const Duration end = detail::thread_cpu_time() + cpu;
  for (Duration left = cpu; left > Duration::zero(); left = end - detail::thread_cpu_time()) {
    const Clock::time_point start = Clock::now();
    while (Clock::now() - start < std::min<Duration>(left, 1ms)) {
    }
  }
}

// From a submit to the start of its task, after a pause in which any worker goes to sleep.
Duration start_delay(Executor& pool) {
  std::this_thread::sleep_for(200us);
  const Clock::time_point submitted = Clock::now();
  return pool.submit([] { return Clock::now(); }).get() - submitted;
}

Outcome play(Load load, const Options& options, const std::function<void(double)>& on_progress) {
  constexpr Duration never_ran{-1};
  std::vector<Duration> waits(load.size(), never_ran);
  std::vector<Duration> latencies(load.size(), never_ran);

  Executor pool(options);
  const Clock::time_point start = Clock::now();
  for (std::size_t i = 0; i < load.size(); ++i) {
    const Job& job = load[i];
    const Clock::time_point due = start + std::chrono::duration_cast<Clock::duration>(job.arrival);
    std::this_thread::sleep_until(due);
    pool.execute([&job, due, &wait = waits[i], &latency = latencies[i]] {
      wait = Clock::now() - due;
      compute_for(job.cpu);
      std::this_thread::sleep_for(job.blocked);
      latency = Clock::now() - due;
    });
    if (on_progress) on_progress(static_cast<double>(i + 1) / static_cast<double>(load.size()));
  }
  pool.wait_idle();

  std::erase(waits, never_ran);
  std::erase(latencies, never_ran);
  const Stats stats = pool.stats();
  return {.accepted = stats.accepted,
          .rejected = stats.rejected,
          .dropped = stats.dropped,
          .caller_ran = stats.caller_ran,
          .largest_pool_size = stats.largest_pool_size,
          .wait = summarise(std::move(waits)),
          .latency = summarise(std::move(latencies))};
}

}  // namespace

Machine measure_machine() {
  constexpr std::size_t samples = 101;
  std::vector<Duration> starts;
  std::vector<Duration> wake_ups;
  for (std::size_t i = 0; i < samples; ++i) {
    Executor fresh(Options{.core_size = 1});
    starts.push_back(start_delay(fresh));
  }
  Executor warm(Options{.core_size = 1, .prestart = true});
  wake_ups.reserve(samples);
  for (std::size_t i = 0; i < samples; ++i) wake_ups.push_back(start_delay(warm));
  return {usable_cpus(), summarise(std::move(starts)).p50, summarise(std::move(wake_ups)).p50,
          usual_time_slice};
}

Outcome replay(Load load, Options options, const std::function<void(double)>& on_progress) {
  check(load);
  if (options.on_saturation == Saturation::abort) options.on_saturation = Saturation::discard;
  return std::async(std::launch::async,
                    [&] {
                      become_punctual();
                      return play(load, options, on_progress);
                    })
      .get();
}

}  // namespace creel::sizing
