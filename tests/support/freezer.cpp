#include "support/freezer.hpp"

#include <semaphore.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdint>
#include <set>
#include <stdexcept>
#include <system_error>
#include <thread>
#include <vector>

namespace creel::test {

#ifdef __x86_64__
// The linker's names for the bounds of the program's code.
extern unsigned char code_start[] __asm__("__executable_start");
extern unsigned char code_end[] __asm__("etext");

namespace {

using Code = volatile unsigned char;

/// With this flag set, the processor raises SIGTRAP after each instruction.
constexpr greg_t trap_flag = 0x100;
constexpr unsigned char int3 = 0xcc;
constexpr std::size_t longest_trace = 1 << 16;

// Volatile and not atomic: unoptimised, a std::atomic's members are functions, and may hold the breakpoint.
volatile greg_t trace[longest_trace];
volatile std::size_t traced;
volatile bool tracing;
Code* volatile breakpoint;
volatile unsigned char displaced;
volatile pid_t victim_thread;
sem_t frozen;
sem_t thawed;

void take(sem_t& semaphore) {
  while (sem_wait(&semaphore) != 0) {
  }
}

// The kernel restores the registers from the context, so that is where the trap flag is set and cleared.
void on_trap(int /*signal*/, siginfo_t* info, void* context) {
  greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  if (info->si_code == SI_KERNEL) {
    if (--registers[REG_RIP] != reinterpret_cast<greg_t>(breakpoint)) return;
    *breakpoint = displaced;
    if (gettid() != victim_thread) return;
    sem_post(&frozen);
    take(thawed);
  } else if (tracing && traced < longest_trace) {
    trace[traced] = registers[REG_RIP];
    traced = traced + 1;
    registers[REG_EFL] |= trap_flag;
  } else {
    registers[REG_EFL] &= ~trap_flag;
  }
}

// Single-steps the victim once, and returns those of the program's instructions that it went through.
std::vector<Code*> instructions_of(const Freeze& experiment) {
  experiment.before();
  traced = 0;
  tracing = true;
  raise(SIGTRAP);
  experiment.victim();
  tracing = false;
  std::set<greg_t> offsets;
  for (std::size_t i = 0; i < traced; ++i) offsets.insert(trace[i] - reinterpret_cast<greg_t>(code_start));
  std::vector<Code*> instructions;
  for (const greg_t offset : offsets) {
    if (offset >= 0 && offset < code_end - code_start) instructions.push_back(code_start + offset);
  }
  return instructions;
}

// A breakpoint, because stepping all the way there each time would cost the square of the victim's length.
void freeze_at(Code* instruction, const Freeze& experiment) {
  experiment.before();
  displaced = *instruction;
  breakpoint = instruction;
  *instruction = int3;
  experiment.victim();
  *instruction = displaced;
}

void protect_code(int protection) {
  if (mprotect(code_start, static_cast<std::size_t>(code_end - code_start), protection) != 0) {
    throw std::system_error(errno, std::generic_category(), "mprotect");
  }
}

}  // namespace

FreezeResult freeze_at_each_instruction(const Freeze& experiment) {
  // The handler stays, since another thread that met a breakpoint may be late to take its signal.
  struct sigaction action{};
  action.sa_sigaction = on_trap;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGTRAP, &action, nullptr);
  sem_init(&frozen, 0, 0);
  sem_init(&thawed, 0, 0);
  victim_thread = gettid();
  protect_code(PROT_READ | PROT_WRITE | PROT_EXEC);

  // The first call also binds symbols and makes the thread's own state.
  experiment.before();
  experiment.victim();
  const std::vector<Code*> instructions = instructions_of(experiment);
  FreezeResult result;
  std::jthread other([&](const std::stop_token& stop) {
    for (take(frozen); !stop.stop_requested(); take(frozen)) {
      ++result.freezes;
      result.held_up = !experiment.meanwhile();
      sem_post(&thawed);
    }
  });
  const std::size_t stride = instructions.size() <= 1000 ? 1 : instructions.size() / 100;
  for (std::size_t i = 0; i < instructions.size() && !result.held_up; i += stride) {
    freeze_at(instructions[i], experiment);
  }
  other.request_stop();
  sem_post(&frozen);
  other.join();
  protect_code(PROT_READ | PROT_EXEC);
  return result;
}
#else
FreezeResult freeze_at_each_instruction(const Freeze& /*experiment*/) {
  throw std::logic_error(why_no_freeze);
}
#endif

}  // namespace creel::test
