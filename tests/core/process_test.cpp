// Pools at the edges of a process's life: fork, exit, and the loss of privilege.

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <memory>

#include "suites.hpp"

namespace creel::test {
namespace {

/// The exit code of a child process that runs `body`, or 128 and the signal that ended it.
int in_child(const std::function<int()>& body) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    alarm(patience.count());
    _exit(body());
  }
  int status = -1;
  EXPECT_EQ(waitpid(child, &status, 0), child);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

TEST_P(EveryQueue, C14_AForkedChildDestroysTheInheritedPoolAndMakesANewOne) {
  auto pool = std::make_unique<Executor>(sized(2, 2, Saturation::block));
  Gate gate;
  hold(*pool, gate);
  std::jthread submitter([&busy = *pool](const std::stop_token& stop) {
    while (!stop.stop_requested()) busy.submit(nothing).get();
  });
  // Sanitizers and qemu do not survive new threads, or a held allocator lock, after a fork among threads.
  if (!native) submitter = {};
  if (!native) await_quiet();
  const auto child = [&] {
    pool.reset();
    return native ? Executor(sized(2, 2)).submit([] { return 7; }).get() : 7;
  };
  for (int round = 0; round < 3; ++round) EXPECT_EQ(in_child(child), 7);
  submitter = {};
  gate.open();
  pool->wait_idle();
  EXPECT_EQ(pool->submit([] { return 8; }).get(), 8);
}

// These children start threads, so their parent must have none.
class LoneProcess : public testing::Test {
 protected:
  void SetUp() override {
    if (!native) GTEST_SKIP() << "a sanitizer or an emulator has threads of its own";
    ASSERT_TRUE(eventually([] { return thread_count() == 1; }));
  }
};

TEST_F(LoneProcess, C15_AStaticPoolFinishesItsTasksAtExit) {
  static int ran = 0;
  const auto child = []() -> int {
    std::atexit([] { _exit(ran); });
    static Executor pool({.core_size = 1});
    pool.execute([] {
      await_quiet();  // The main thread is asleep in the pool's destructor.
      for (int i = 0; i < 7; ++i) pool.execute([large = std::array<char, 100>{1}] { ran += large[0]; });
    });
    std::exit(0);
  };
  EXPECT_EQ(in_child(child), 7);
}

TEST_F(LoneProcess, ATaskOfAStaticPoolMayCallExit) {
  const auto child = [] {
    std::atexit([] { _exit(7); });
    static Executor pool({.core_size = 1});
    pool.execute([] { std::exit(0); });
    return pause();
  };
  EXPECT_EQ(in_child(child), 7);
}

TEST_F(LoneProcess, ANiceValueThatTheSystemRefusesIsAnError) {
  const auto child = [] {
    constexpr uid_t nobody = 65534;
    constexpr rlimit none{0, 0};
    // One step only: at the lowest priority the child would starve on a busy machine.
    const int nice = std::min(getpriority(PRIO_PROCESS, 0), 18);
    if (setrlimit(RLIMIT_NICE, &none) != 0 || setpriority(PRIO_PROCESS, 0, nice + 1) != 0) return 1;
    if (geteuid() == 0 && setuid(nobody) != 0) return 2;
    const std::string lazy = message_of<RejectedError>([&] { Executor({.nice = nice}).execute(nothing); });
    const std::string eager =
        message_of<std::exception>([&] { const Executor pool({.prestart = true, .nice = nice}); });
    return testing::Value(std::array{lazy, eager},
                          testing::Each(HasSubstr("nice is " + std::to_string(nice))))
               ? 7
               : 3;
  };
  const int code = in_child(child);
  if (code == 2) GTEST_SKIP() << "cannot give up root here";
  EXPECT_EQ(code, 7);
}

}  // namespace
}  // namespace creel::test
