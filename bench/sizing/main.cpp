// How near the simulator comes to a real pool, and how long simulating, tuning and recording take.

#include <benchmark/benchmark.h>

#include <cmath>
#include <vector>

#include <creel/executor.hpp>
#include <creel/sizing/replay.hpp>
#include <creel/sizing/tuner.hpp>
#include <creel/trace_recorder.hpp>

namespace creel::sizing {
namespace {

using namespace std::chrono_literals;

constexpr double seconds_per_replay = 4;

// A load and its pool, for each CPU of the machine.
struct Shape {
  double rate;
  Duration cpu;
  Duration blocked;
  std::size_t workers;
  std::size_t capacity;
  Duration burst_period{};  ///< Arrivals are held back, and come together this often.
  Times times = Times::exponential;
};

std::vector<Job> load_of(const Shape& shape, std::size_t cpus) {
  const double rate = shape.rate * static_cast<double>(cpus);
  std::vector<Job> load = generate({.rate = rate,
                                    .cpu = shape.cpu,
                                    .blocked = shape.blocked,
                                    .times = shape.times,
                                    .tasks = static_cast<std::size_t>(rate * seconds_per_replay)});
  if (shape.burst_period > Duration::zero()) {
    for (Job& job : load) job.arrival = shape.burst_period * std::floor(job.arrival / shape.burst_period);
  }
  return load;
}

void accuracy(benchmark::State& state, const Shape& shape) {
  const Machine machine = measure_machine();
  const std::vector<Job> load = load_of(shape, machine.cpus);
  const Options options =
      options_for({machine.cpus, shape.workers * machine.cpus, shape.capacity * machine.cpus});
  const Outcome predicted = simulate(load, options, machine);
  Outcome real;
  while (state.KeepRunning()) real = replay(load, options);
  state.counters = {{"p50_predicted_us", predicted.latency.p50.count()},
                    {"p50_error_%", 100 * (real.latency.p50 / predicted.latency.p50 - 1)},
                    {"p99_predicted_us", predicted.latency.p99.count()},
                    {"p99_error_%", 100 * (real.latency.p99 / predicted.latency.p99 - 1)},
                    {"rejected_predicted_%", 100 * predicted.rejected_share()},
                    {"rejected_real_%", 100 * real.rejected_share()}};
}

const Machine two_cpus{2, 50us, 10us, usual_time_slice};

std::vector<Job> service_load(const benchmark::State& state) {
  return generate(
      {.rate = 2000, .cpu = 200us, .blocked = 5ms, .tasks = static_cast<std::size_t>(state.range(0))});
}

void simulating(benchmark::State& state) {
  const std::vector<Job> load = service_load(state);
  while (state.KeepRunning()) benchmark::DoNotOptimize(simulate(load, options_for({4, 16, 50}), two_cpus));
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

void tuning(benchmark::State& state) {
  const std::vector<Job> load = service_load(state);
  while (state.KeepRunning()) benchmark::DoNotOptimize(tune(load, {.p99 = 30ms}, two_cpus));
}

// Empty tasks through one worker, so all of the time is the recorder's.
void recording(benchmark::State& state) {
  Executor pool(
      {.core_size = 1, .trace = std::make_shared<TraceRecorder>(static_cast<std::size_t>(state.range(0)))});
  while (state.KeepRunning()) {
    for (auto i = state.range(0); i > 0; --i) pool.execute([] {});
    pool.wait_idle();
  }
  state.SetItemsProcessed(state.range(0));
}

void once(benchmark::internal::Benchmark* row) {
  row->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
}

BENCHMARK_CAPTURE(accuracy, cpu_bound, Shape{350, 2ms, 0ms, 1, 8})->Apply(once);
BENCHMARK_CAPTURE(accuracy, cpu_oversubscribed, Shape{350, 2ms, 0ms, 4, 8})->Apply(once);
BENCHMARK_CAPTURE(accuracy, cpu_overloaded, Shape{650, 2ms, 0ms, 1, 8})->Apply(once);
BENCHMARK_CAPTURE(accuracy, cpu_equal_tasks, Shape{700, 1ms, 0ms, 1, 10, 0ms, Times::constant})->Apply(once);
BENCHMARK_CAPTURE(accuracy, cpu_long_tasks, Shape{70, 10ms, 0ms, 4, 8})->Apply(once);
BENCHMARK_CAPTURE(accuracy, sleeping, Shape{750, 0ms, 5ms, 4, 5})->Apply(once);
BENCHMARK_CAPTURE(accuracy, mixed, Shape{600, 1ms, 4ms, 4, 5})->Apply(once);
BENCHMARK_CAPTURE(accuracy, bursty, Shape{400, 1ms, 4ms, 4, 12, 50ms})->Apply(once);
BENCHMARK(simulating)->Arg(1'000'000)->Unit(benchmark::kMillisecond);
BENCHMARK(tuning)->Arg(100'000)->Arg(1'000'000)->Apply(once);
BENCHMARK(recording)->Arg(1'000'000)->Apply(once);

}  // namespace
}  // namespace creel::sizing
