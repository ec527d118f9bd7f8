// What a task may be, and where its exception goes: promise 10.

#include <array>
#include <cstdint>
#include <memory>

#include "suites.hpp"

namespace creel::test {
namespace {

using testing::internal::CaptureStderr;
using testing::internal::GetCapturedStderr;

/// Notices if it was moved by copying its bytes, or placed without its alignment.
template <std::size_t Size, std::size_t Alignment>
struct alignas(Alignment) Shape {
  Shape() = default;
  Shape(Shape&& other) noexcept { other.check(); }
  void operator()() const { check(); }
  void check() const {
    EXPECT_EQ(self, this);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(self) % Alignment, 0U);
  }

  const void* self = this;
  std::array<char, Size - sizeof(void*)> padding{};
};

/// Its copies and moves throw once `left` of them have been made.
struct Fragile {
  explicit Fragile(int& copies) : left(&copies) {}
  Fragile(const Fragile& other) : left(other.left) {
    if ((*left)-- == 0) boom();
  }
  void operator()() const { EXPECT_GE(*left, 0) << "ran although its submit threw"; }

  int* left;
};

static_assert(fits_inline<Shape<48, 16>> && fits_inline<void (*)()>);
static_assert(!fits_inline<Shape<56, 8>> && !fits_inline<Shape<32, 32>> && !fits_inline<Fragile>);
static_assert(std::is_nothrow_move_constructible_v<Task> && !std::is_copy_constructible_v<Task>);

TEST(Task, RunsOnceAndIsThenEmpty) {
  Fates fates(2);
  Task task = fates.item(0);
  Task other = fates.item(1);
  other = std::move(task);
  fates.record(1);
  other();
  EXPECT_TRUE(fates.one_each());
  EXPECT_FALSE(other);
  EXPECT_THROW(other(), std::invalid_argument);
  EXPECT_THROW(Task{boom}(), std::runtime_error);
}

TEST(Task, OutsideOneThereIsNoWorkerAndASleepJustSleeps) {
  EXPECT_FALSE(this_task::worker_index());
  const auto start = std::chrono::steady_clock::now();
  EXPECT_TRUE(this_task::sleep_for(2ms));
  EXPECT_GE(std::chrono::steady_clock::now() - start, 2ms);
}

TEST_P(EveryQueue, CallablesOfAnySizeAndAlignmentArriveIntact) {
  Executor pool(sized(1, 1, Saturation::block));
  for (int i = 0; i < 20; ++i) {
    pool.execute(Shape<48, 16>());
    pool.execute(Shape<56, 8>());
    pool.execute(Shape<256, 256>());
    pool.execute(Shape<40'000, 64>());
    pool.submit(Shape<256, 256>());
  }
  pool.wait_idle();
  EXPECT_TRUE(shows(pool, "completed=100 failed=0"));
}

TEST_P(EveryQueue, A10_AnEmptyCallableIsRefusedAndNotCounted) {
  Executor pool(sized(1, 1));
  const Stats before = pool.stats();
  void (*const null)() = nullptr;
  const std::function<void()> empty;
  Task no_task;
  for (const std::function<void()>& call : std::vector<std::function<void()>>{
           [&] { pool.execute(null); }, [&] { pool.execute(empty); }, [&] { pool.execute(Task()); },
           [&] { pool.submit(null); }, [&] { pool.submit(empty); },
           [&] { static_cast<void>(pool.try_execute(no_task)); },
           [&] { static_cast<void>(pool.try_submit(empty)); }}) {
    EXPECT_THAT(message_of<std::invalid_argument>(call), HasSubstr("empty"));
  }
  EXPECT_EQ(pool.stats(), before);
}

TEST_P(EveryQueue, C13_ACopyOrMoveThatThrowsFailsOnlyItsSubmit) {
  int left = 0;
  Fragile fragile(left);
  for (const auto& call : std::vector<std::function<void(Executor&)>>{
           [&](Executor& pool) { pool.execute(fragile); },
           [&](Executor& pool) { pool.execute(Fragile(left)); },
           [&](Executor& pool) { pool.submit(fragile); },
           [&](Executor& pool) { EXPECT_TRUE(pool.try_execute(fragile)); },
           [&](Executor& pool) { EXPECT_TRUE(pool.try_submit(fragile)); }}) {
    Executor pool(sized(1, 1));
    // The first call finds no worker, and the second an idle one.
    for (const std::string done : {"0", "1"}) {
      left = 0;
      EXPECT_EQ(message_of<std::runtime_error>([&] { call(pool); }), "boom");
      EXPECT_TRUE(shows(pool, "active=0 queued=0 dropped=0 accepted=" + done));
      left = 1;
      call(pool);
      pool.wait_idle();
    }
    EXPECT_TRUE(shows(pool, "accepted=2 completed=2"));
  }
}

TEST_P(EveryQueue, AnExceptionGoesToTheFutureOrElseToTheHandler) {
  Log errors;
  Executor pool({.core_size = 1, .queue = GetParam(), .on_exception = errors.handler()});
  EXPECT_THROW(pool.submit(boom).get(), std::runtime_error);
  EXPECT_EQ(errors.text(), "");
  pool.execute(boom);
  pool.wait_idle();
  EXPECT_EQ(errors.text(), "boom");
  pool.submit(boom).wait();  // Dropped after the task has ended, and below before.
  EXPECT_EQ(errors.text(), "boom boom");
  Gate gate;
  pool.submit([&] {
    gate.pass();
    boom();
  });
  gate.open();
  pool.wait_idle();
  EXPECT_EQ(errors.text(), "boom boom boom");
  EXPECT_TRUE(shows(pool, "completed=4 failed=4 pool_size=1 largest_pool_size=1"));
}

TEST(Errors, ACallerRunTaskDoesNotThrowFromTheSubmit) {
  Log errors;
  Executor pool({.core_size = 1,
                 .queue = Queue::handoff(),
                 .on_saturation = Saturation::caller_runs,
                 .on_exception = errors.handler()});
  Gate gate;
  hold(pool, gate);
  pool.execute(boom);
  Future<void> read = pool.submit(boom);
  EXPECT_THROW(read.get(), std::runtime_error);
  pool.submit(boom);
  EXPECT_EQ(errors.text(), "boom boom");
  EXPECT_TRUE(shows(pool, "accepted=1 caller_ran=3 failed=0 rejected=0"));
}

TEST(Errors, CancelledErrorIsNeverReported) {
  Log errors;
  Executor pool({.core_size = 1, .on_exception = errors.handler()});
  pool.execute([&] {
    pool.submit(boom).cancel();
    Future<void> child = pool.submit(boom);
    child.cancel();
    child.get();
  });
  pool.submit([] { throw CancelledError(); });
  pool.wait_idle();
  EXPECT_EQ(errors.text(), "");
}

TEST(Errors, ByDefaultEachIsOneLineOnStderr) {
  CaptureStderr();
  {
    Executor pool({.name = "io", .core_size = 1});
    pool.execute([] { throw std::runtime_error("two\nlines"); });
    pool.execute([] { throw 7; });
  }
  EXPECT_EQ(GetCapturedStderr(),
            "creel: uncaught exception in pool 'io': two lines\n"
            "creel: uncaught exception in pool 'io': not a std::exception\n");
}

TEST(Errors, AHandlersOwnExceptionIsPrinted) {
  Executor pool(
      {.core_size = 1, .on_exception = [](const std::exception_ptr&) { throw std::logic_error("handler"); }});
  CaptureStderr();
  pool.execute(boom);
  pool.submit(nothing).get();
  EXPECT_THAT(GetCapturedStderr(), HasSubstr("handler"));
}

TEST(Errors, OnceThePoolIsGoneStderrStandsIn) {
  Log errors;
  Future<void> unread = Executor({.on_exception = errors.handler()}).submit(boom);
  CaptureStderr();
  unread = {};
  EXPECT_THAT(GetCapturedStderr(), HasSubstr("boom"));
  EXPECT_EQ(errors.text(), "");
}

TEST(Errors, AThrowingOnTerminatedIsReportedAndThePoolTerminates) {
  Log errors;
  Executor pool({.on_exception = errors.handler(), .on_terminated = boom});
  pool.execute(nothing);
  pool.shutdown();
  EXPECT_TRUE(pool.await_termination(patience));
  EXPECT_EQ(errors.text(), "boom");
}

}  // namespace
}  // namespace creel::test
