#include "stress/verdict.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <thread>

// Null unless the program is linked with a sanitizer.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" [[gnu::weak]] void __sanitizer_set_death_callback(void (*callback)());

namespace creel::stress {
namespace {

std::array<char, 1024> round_text;
std::atomic<const Executor*> watched;

void print_round() { dprintf(STDERR_FILENO, "FAILED in %s\n", round_text.data()); }

void die_of(int signal) {
  print_round();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void report_crashes() {
  std::signal(SIGABRT, die_of);
  if (__sanitizer_set_death_callback != nullptr) {
    __sanitizer_set_death_callback(print_round);
  } else {
    for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE}) std::signal(signal, die_of);
  }

  sigset_t alarms;
  sigemptyset(&alarms);
  sigaddset(&alarms, SIGALRM);
  pthread_sigmask(SIG_BLOCK, &alarms, nullptr);
  std::thread([alarms] {
    for (int signal = 0; sigwait(&alarms, &signal) != 0;) {
    }
    fail("a round ends: this one hangs");
  }).detach();
}

void begin_round(const std::string& description, std::chrono::seconds limit) {
  std::snprintf(round_text.data(), round_text.size(), "%s", description.c_str());
  alarm(static_cast<unsigned>(limit.count()));
}

void fail(const char* promise, std::source_location where) {
  std::cerr << where.file_name() << ':' << where.line() << ": broken: " << promise << '\n';
  if (const Executor* pool = watched.load()) std::cerr << "  " << pool->stats() << '\n';
  std::abort();
}

Watch::Watch(const Executor& pool) noexcept { watched.store(&pool); }
Watch::~Watch() { watched.store(nullptr); }

}  // namespace creel::stress
