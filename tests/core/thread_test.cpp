// What a worker's thread is like, and the hooks around it and its tasks: promise 12.

#include <pthread.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <system_error>

#include "suites.hpp"

namespace creel::test {
namespace {

std::string thread_name() {
  std::array<char, 16> name{};
  EXPECT_EQ(pthread_getname_np(pthread_self(), name.data(), name.size()), 0);
  return name.data();
}

void block_only(int signal) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, signal);
  pthread_sigmask(SIG_SETMASK, &set, nullptr);
}

int own_nice() { return getpriority(PRIO_PROCESS, 0); }

/// A `decorate` that writes brackets round each task.
std::function<Task(Task)> brackets(Log& log) {
  return [&log](Task task) -> Task {
    return [&log, task = std::move(task)]() mutable {
      log.add("(");
      task();
      log.add(")");
    };
  };
}

TEST(Threads, AreNumberedAndALongNameIsCutBeforeTheNumber) {
  for (const auto& [name, first, tenth] :
       std::vector<std::array<std::string, 3>>{{"io", "io-1", "io-10"},
                                               {"%s%n", "%s%n-1", "%s%n-10"},
                                               {"abcdefghijklmnopqrst", "abcdefghijklm-1", "abcdefghijkl-10"},
                                               {"éééééééé", "éééééé-1", "éééééé-10"}}) {
    Executor pool({.name = name, .core_size = 10});
    EXPECT_EQ(pool.submit(thread_name).get(), first);
    for (int i = 2; i < 10; ++i) pool.execute(nothing);
    EXPECT_EQ(pool.submit(thread_name).get(), tenth);
  }
}

TEST(Threads, HaveTheCreatorsSignalMaskAndNotTheSubmitters) {
  const auto blocked = [] {
    sigset_t set;
    pthread_sigmask(SIG_SETMASK, nullptr, &set);
    return std::array{sigismember(&set, SIGUSR1), sigismember(&set, SIGUSR2), sigismember(&set, SIGTERM)};
  };
  std::jthread([&] {
    block_only(SIGUSR1);
    Executor pool({.core_size = 1});
    block_only(SIGUSR2);
    EXPECT_EQ(pool.submit(blocked).get(), (std::array{1, 0, 0}));
    EXPECT_EQ(blocked(), (std::array{0, 1, 0}));
  }).join();
}

TEST(Threads, HaveTheStackSizeAndNiceValueAskedFor) {
  constexpr std::size_t size = 24 << 20;
  const int before = own_nice();
  const int nicer = std::min(before + 1, 19);
  Executor pool({.core_size = 1, .stack_size = size, .nice = nicer});
  pthread_attr_t attributes;
  ASSERT_EQ(pthread_getattr_np(pool.submit(pthread_self).get(), &attributes), 0);
  std::size_t actual = 0;
  pthread_attr_getstacksize(&attributes, &actual);
  pthread_attr_destroy(&attributes);
  EXPECT_GE(actual, size);
  EXPECT_EQ(pool.submit(own_nice).get(), nicer);
  EXPECT_EQ(own_nice(), before);
}

TEST(Threads, AStackThatTheSystemRefusesIsAnError) {
  Options options{.core_size = 1, .stack_size = std::size_t{1} << 60};
  EXPECT_TRUE(is_rejected(Reason::no_thread, [&] { Executor(options).execute(nothing); }));
  options.prestart = true;
  EXPECT_THROW(Executor{options}, std::system_error);
}

TEST_P(EveryQueue, HooksRunOnEachWorkerRoundItsTasksAndItsIndexIsReused) {
  Log log;
  Options options = sized(0, 1);
  options.keep_alive = 0s;
  const auto hook = [&log](const char* event) {
    return [&log, event](std::size_t index) {
      EXPECT_EQ(this_task::worker_index(), index);
      log.add(event + thread_name());
    };
  };
  options.on_thread_start = hook("start:");
  options.on_thread_stop = hook("stop:");
  options.on_terminated = log.task("end");
  {
    Executor pool(options);
    pool.submit(log.task("a")).get();
    EXPECT_TRUE(comes_to(pool, "pool_size=0"));
    pool.execute(log.task("b"));
  }
  EXPECT_EQ(log.text(), "start:creel-1 a stop:creel-1 start:creel-1 b stop:creel-1 end");
}

TEST_P(EveryQueue, AThrowingStartHookIsAThreadThatCouldNotStart) {
  Log log;
  std::size_t allowed = 0;
  Options options = sized(2, 2);
  options.on_exception = log.handler();
  options.on_thread_start = [&](std::size_t index) { index < allowed ? nothing() : boom(); };
  options.on_thread_stop = [&](std::size_t index) { log.add("stop" + std::to_string(index)); };
  {
    Executor pool(options);
    EXPECT_THAT(message_of<RejectedError>([&] { pool.execute(log.task("never")); }),
                HasSubstr("no thread could start (boom)"));
    allowed = 1;
    pool.submit(log.task("first")).get();
    pool.submit(log.task("second")).get();
    EXPECT_TRUE(shows(pool, "pool_size=1 accepted=2 rejected=1"));
  }
  EXPECT_THAT(log.text(), testing::AnyOf("first boom second stop0", "first second boom stop0"));
  options.prestart = true;
  options.on_terminated = [] { ADD_FAILURE(); };
  EXPECT_EQ(message_of<std::runtime_error>([&] { const Executor pool(options); }), "boom");
}

TEST(Hooks, AThrowingStopHookIsReported) {
  Log errors;
  Executor({.on_exception = errors.handler(), .on_thread_stop = [](std::size_t) { boom(); }})
      .execute(nothing);
  EXPECT_EQ(errors.text(), "boom");
}

TEST_P(EveryQueue, DecorateRunsOnTheSubmitterAndWrapsEveryKindOfSubmit) {
  Log log;
  Options options = sized(1, 1, Saturation::block);
  options.decorate = [&log, submitter = std::this_thread::get_id()](Task task) {
    EXPECT_EQ(std::this_thread::get_id(), submitter);
    return brackets(log)(std::move(task));
  };
  Executor pool(options);
  pool.execute(log.task("a"));
  pool.submit(log.task("b")).get();
  EXPECT_EQ(log.text(), "( a ) ( b )");
  EXPECT_TRUE(pool.try_execute_for(log.task("c"), patience));
  EXPECT_TRUE(pool.try_submit_for(log.task("d"), patience));
  pool.wait_idle();
  EXPECT_EQ(log.text(), "( a ) ( b ) ( c ) ( d )");
}

TEST(Decorate, WrapsCallerRunTasksAndPassesOnAStopRequest) {
  Log log;
  Executor pool({.core_size = 1,
                 .queue = Queue::handoff(),
                 .on_saturation = Saturation::caller_runs,
                 .decorate = brackets(log)});
  Future<bool> slept = pool.submit([] { return this_task::sleep_for(1h); });
  await_quiet();
  pool.execute(log.task("here"));
  EXPECT_FALSE(slept.cancel());
  EXPECT_FALSE(slept.get());
  EXPECT_EQ(log.text(), "( ( here ) )");
}

TEST(Decorate, OneThatFailsOrSkipsTheTaskLeavesNoFutureHanging) {
  Executor throwing({.decorate = [](const Task&) -> Task { boom(); }});
  EXPECT_THROW(throwing.submit(nothing), std::runtime_error);
  EXPECT_THROW(static_cast<void>(throwing.try_execute(nothing)), std::runtime_error);
  EXPECT_TRUE(shows(throwing, "accepted=0"));
  EXPECT_THROW(Executor({.decorate = [](const Task&) { return Task(); }}).execute(nothing),
               std::invalid_argument);
  EXPECT_THROW(Executor({.decorate = [](const Task&) { return Task(nothing); }}).submit(nothing).get(),
               CancelledError);
}

// The second future's state is likely to be allocated where the first one's was.
TEST(Decorate, ATaskThatWasKeptForLaterDoesNothing) {
  Task kept;
  bool keeps = true;
  int runs = 0;
  Executor pool({.core_size = 1, .decorate = [&](Task task) -> Task {
                   if (!keeps) return task;
                   return [&kept, inner = std::move(task)]() mutable { kept = std::move(inner); };
                 }});
  const auto count = [&] {
    ++runs;
    if (kept) kept();
  };
  {
    Future<void> first = pool.submit(count);
    pool.wait_idle();
    EXPECT_THROW(first.get(), CancelledError);
  }
  keeps = false;
  pool.submit(count).get();
  EXPECT_EQ(runs, 1);
}

}  // namespace
}  // namespace creel::test
