#include "checker/machine.hpp"

#include <cxxabi.h>

#include <array>
#include <cinttypes>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "checker/cell.hpp"
#include "checker/memory.hpp"
#include "checker/relacy.hpp"
#include "checker/schedule.hpp"
#include "checker/sites.hpp"

namespace creel::model {
namespace {

/// A run that takes more steps is a livelock.
constexpr unsigned most_steps = 200'000;

struct Fiber {
  void (*body)(void*) = nullptr;
  void* argument = nullptr;
  rl::win_waitable_object* handle = nullptr;
  const void* sleeps_on = nullptr;
  bool after_weakened = false;
};

struct Instance {
  const Variable* variable;
  int thread;
  void* object;
};

struct Run {
  std::array<Fiber, most_threads> fibers{};
  int started = 1;
  std::array<Fiber*, most_threads> by_id{};
  Time clock = std::chrono::seconds(1);
  std::array<Instance, 96> instances{};
  std::size_t instance_count = 0;
};

void (*model_body)() = nullptr;
bool tracing = false;
std::array<char, 512> reason;
Run run;
std::array<Cell, most_cells> cells;

Fiber& own_fiber() noexcept { return *run.by_id[static_cast<std::size_t>(current_thread())]; }

void enter(Fiber& fiber) noexcept {
  const rl::thread_info_base& thread = *rl::ctx().threadx_;
  run.by_id[static_cast<std::size_t>(thread.index_)] = &fiber;
  watch_stack(thread.index_, thread.fiber_.fib.uc_stack.ss_sp, thread.fiber_.fib.uc_stack.ss_size);
  set_actor(thread.index_, thread.acq_rel_order_);
}

/// Lets other threads run during `call`.
template <class Call>
void away(Call call) noexcept {
  // The exceptions in flight, which the C++ ABI keeps for each real thread.
  struct Exceptions {
    void* caught;
    unsigned uncaught;
  };
  auto& in_flight = *reinterpret_cast<Exceptions*>(abi::__cxa_get_globals());
  const Exceptions own = std::exchange(in_flight, {});
  call();
  in_flight = own;
  rl::thread_info_base& thread = *rl::ctx().threadx_;
  // Relacy would let a thread that has waited read nothing stale twice.
  thread.last_yield_ = 0;
  set_actor(thread.index_, thread.acq_rel_order_);
}

void schedule(bool preempt) noexcept {
  away([preempt] { preempt ? rl::ctx().yield(1, {}) : rl::ctx().sched(); });
}

Cell* cell_at(const void* address, std::size_t size, std::uint64_t value, const void* code) noexcept {
  const CellNumber number = touch_atomic(address, size, code);
  if (number.index == most_cells) return nullptr;
  Cell& cell = cells[number.index];
  // The compiler does not report every initialisation.
  if (number.fresh || cell.newest() != value) cell.reset(value);
  return &cell;
}

std::uint64_t result_of(const Step& step, std::uint64_t old) noexcept {
  if (step.op == Op::add) return old + step.operand;
  if (step.op == Op::bit_or) return old | step.operand;
  return step.op == Op::bit_and ? old & step.operand : step.operand;
}

void print(const void* address, const Step& step, std::uint64_t read, std::uint64_t old, std::uint64_t left) {
  constexpr std::array names{"load", "store", "exchange", "cas", "add", "or", "and"};
  std::printf("%d: %-8s %p %" PRIx64, current_thread(), names[static_cast<std::size_t>(step.op)], address,
              read);
  if (read != old) std::printf(" (stale)");
  if (left != old) std::printf(" -> %" PRIx64, left);
  std::printf("  %s:%u\n", short_path(step.where.file_name()), step.where.line());
}

struct Suite : rl::test_suite<Suite, 1> {
  static constexpr rl::thread_id_t dynamic_thread_count = most_threads - 1;

  static void before() {
    run = Run();
    open_memory();
  }
  static void thread(unsigned /*index*/) {
    enter(run.fibers[0]);
    model_body();
  }
  static void after() {
    enter(run.fibers[0]);
    while (run.instance_count > 0) {
      const Instance& last = run.instances[--run.instance_count];
      last.variable->destroy(last.object);
    }
    if (const std::size_t blocks = close_memory(); blocks != 0) fail("leak: %zu blocks", blocks);
  }
};

}  // namespace

Failure explore(void (*body)(), std::uint64_t first_seed, std::uint64_t runs, bool trace) {
  model_body = body;
  tracing = trace;
  reason[0] = '\0';
  std::ostream nowhere(nullptr);
  rl::test_params params;
  params.output_stream = params.progress_stream = &nowhere;
  params.execution_depth_limit = most_steps;
  params.iteration_count = first_seed + runs - 1;
  rl::ostringstream state;
  state << first_seed;
  params.initial_state = state.str();
  const rl::test_result_e result = rl::run_test<Suite, Schedule>(params, state, false);
  close_memory();
  if (result == rl::test_result_success) return {};
  return {params.stop_iteration, reason[0] != '\0' ? reason.data() : rl::test_result_str(result)};
}

void fail(const char* format, ...) noexcept {
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(reason.data(), reason.size(), format, arguments);
  va_end(arguments);
  close_memory();
  rl::ctx().fail_test("", rl::test_result_user_assert_failed, {});
  std::abort();
}

std::uint32_t choose(std::uint32_t limit) noexcept { return dice.below(limit); }

std::uint64_t perform(const void* address, std::size_t size, const Step& step) noexcept {
  const std::memory_order order = order_at(step);
  if (is_watched(address)) {
    // A weakened order shows only if another thread runs just before it or just after.
    const bool near = std::exchange(own_fiber().after_weakened, order != step.order) || order != step.order;
    schedule(dice.preempts(step.where.line() * 128 + step.where.column()) || (near && dice.below(4) == 0));
  }
  const std::uint64_t mask = ~std::uint64_t{0} >> (64 - 8 * size);
  std::uint64_t old = 0;
  std::memcpy(&old, address, size);
  Cell* const cell = cell_at(address, size, old, __builtin_return_address(0));

  std::uint64_t read = old;
  const bool compares = step.op == Op::compare_exchange;
  // A compare-and-swap that fails is a load, and so may fail on a stale value.
  if (cell != nullptr && (step.op == Op::load || compares)) read = cell->load(order);
  if (cell != nullptr && compares && read == (step.expected & mask)) read = cell->load_newest(order);
  std::uint64_t left = old;
  if (step.op != Op::load && (!compares || read == (step.expected & mask))) {
    left = result_of(step, old) & mask;
    if (cell != nullptr) step.op == Op::store ? cell->store(left, order) : cell->modify(left, order);
    std::memcpy(const_cast<void*>(address), &left, size);
  }
  if (tracing && cell != nullptr) print(address, step, read, old, left);
  return read;
}

bool wait(const void* word, std::uint32_t expected, Time deadline) noexcept {
  schedule(dice.preempts(0));
  const std::uint32_t value = *static_cast<const std::uint32_t*>(word);
  cell_at(word, sizeof value, value, __builtin_return_address(0))->load_newest(std::memory_order_relaxed);
  if (value != expected || dice.below(32) == 0) return true;

  const bool timed = deadline - run.clock <= std::chrono::seconds(1);
  if (tracing) std::printf("%d: sleeps on %p%s\n", current_thread(), word, timed ? " for a time" : "");
  own_fiber().sleeps_on = word;
  away([timed] { rl::ctx().park_current_thread(timed, false, false, {}); });
  if (std::exchange(own_fiber().sleeps_on, nullptr) == nullptr) return true;
  run.clock = std::max(run.clock, deadline);
  return false;
}

void wake(const void* word) noexcept {
  schedule(dice.preempts(1));
  for (int id = 0; id < most_threads; ++id) {
    Fiber* const fiber = run.by_id[static_cast<std::size_t>(id)];
    if (fiber == nullptr || fiber->sleeps_on != word) continue;
    if (tracing) std::printf("%d: wakes %d\n", current_thread(), id);
    fiber->sleeps_on = nullptr;
    rl::ctx().unpark_thread(id, false, {});
  }
}

Time now() noexcept { return run.clock += std::chrono::microseconds(10 + dice.below(50)); }

void give_way() noexcept { schedule(true); }

int start_thread(void (*body)(void*), void* argument) noexcept {
  if (run.started == most_threads - Cell::spare_thread)
    fail("the model has more than %d threads", run.started);
  Fiber& fiber = run.fibers[static_cast<std::size_t>(run.started)];
  fiber.body = body;
  fiber.argument = argument;
  fiber.handle = rl::ctx().create_thread(
      [](void* started) -> void* {
        enter(*static_cast<Fiber*>(started));
        own_fiber().body(own_fiber().argument);
        return nullptr;
      },
      &fiber);
  return run.started++;
}

void join_thread(int thread) noexcept {
  away([thread] { run.fibers[static_cast<std::size_t>(thread)].handle->wait(false, false, {}); });
}

int current_thread() noexcept { return rl::ctx().current_thread(); }

void* instance(const Variable& variable, bool per_thread) noexcept {
  const int thread = per_thread ? current_thread() : -1;
  for (std::size_t i = 0; i < run.instance_count; ++i) {
    if (run.instances[i].variable == &variable && run.instances[i].thread == thread)
      return run.instances[i].object;
  }
  if (run.instance_count == run.instances.size()) fail("the model has too many variables");
  void* const object = variable.make();
  forget(object, variable.size);  // The real one is initialised before the program starts.
  run.instances[run.instance_count++] = {&variable, thread, object};
  return object;
}

}  // namespace creel::model
