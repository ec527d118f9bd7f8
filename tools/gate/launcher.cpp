#include "tools/gate/launcher.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <format>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace creel::gate {
namespace {

int checked(long result, const char* call) {
  if (result < 0)
    throw std::system_error(errno, std::generic_category(), std::format("cannot be run: {}", call));
  return static_cast<int>(result);
}

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(number_); }

  [[nodiscard]] int get() const { return number_; }

 private:
  int number_;
};

// A pipe of which only the end of the text is kept. Our own writing end stays open, so it never reports EOF.
class Tail {
 public:
  Tail() : Tail(open_pipe()) { checked(fcntl(reader(), F_SETFL, O_NONBLOCK), "fcntl"); }

  [[nodiscard]] int reader() const { return reader_.get(); }
  [[nodiscard]] int writer() const { return writer_.get(); }

  // One read empties a pipe of the usual capacity, 64 KiB.
  void drain() {
    constexpr std::size_t kept = 400;
    std::vector<char> block(std::size_t{1} << 16);
    const ssize_t size = read(reader(), block.data(), block.size());
    if (size > 0) text_.append(block.data(), static_cast<std::size_t>(size));
    if (text_.size() > kept) text_.erase(0, text_.size() - kept);
  }

  [[nodiscard]] std::string last_line() const {
    const std::string trimmed = text_.substr(0, text_.find_last_not_of(" \r\n") + 1);
    return trimmed.substr(trimmed.rfind('\n') + 1);
  }

 private:
  explicit Tail(std::array<int, 2> ends) : reader_(ends[0]), writer_(ends[1]) {}

  static std::array<int, 2> open_pipe() {
    std::array<int, 2> ends{};
    checked(pipe2(ends.data(), O_CLOEXEC), "pipe2");
    return ends;
  }

  Descriptor reader_;
  Descriptor writer_;
  std::string text_;
};

// The leader of a new process group. It is forked, not spawned, so that it can ask to die with its parent.
class Child {
 public:
  Child(std::vector<std::string>& command, int errors, const sigset_t& mask) {
    std::vector<char*> argv(command.size() + 1);
    std::ranges::transform(command, argv.begin(), [](std::string& word) { return word.data(); });
    const Descriptor nothing(checked(open("/dev/null", O_RDWR | O_CLOEXEC), "open /dev/null"));
    const pid_t parent = getpid();
    pid_ = checked(fork(), "fork");
    // Both sides make the group, so that it exists whichever runs first.
    setpgid(pid_, pid_);
    if (pid_ != 0) return;

    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigprocmask(SIG_SETMASK, &mask, nullptr);
    dup2(nothing.get(), STDIN_FILENO);
    dup2(nothing.get(), STDOUT_FILENO);
    dup2(errors, STDERR_FILENO);
    if (getppid() == parent) execvp(argv[0], argv.data());
    std::perror("cannot be run");
    _exit(127);
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    if (pid_ != 0) finish();
  }

  [[nodiscard]] pid_t pid() const { return pid_; }

  // Kills the group and returns the leader's wait status. Until the leader is reaped, no other group can have
  // its number.
  int finish() {
    kill(-pid_, SIGKILL);
    int status = 0;
    while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) continue;
    pid_ = 0;
    return status;
  }

 private:
  pid_t pid_;
};

void await_exit(const Child& child, Tail& errors, const sigset_t& interrupts, Duration timeout) {
  const Descriptor exit(checked(syscall(SYS_pidfd_open, child.pid(), 0), "pidfd_open"));
  // Polled and never read, so that the signal stays pending.
  const Descriptor interrupt(checked(signalfd(-1, &interrupts, SFD_CLOEXEC), "signalfd"));
  const auto start = std::chrono::steady_clock::now();
  while (true) {
    const std::chrono::duration<double, std::milli> left =
        timeout - (std::chrono::steady_clock::now() - start);
    if (left.count() <= 0) {
      throw std::runtime_error(std::format("did not finish within {:g} s and was killed (see --timeout)",
                                           std::chrono::duration<double>(timeout).count()));
    }
    std::array<pollfd, 3> events{
        {{interrupt.get(), POLLIN, 0}, {errors.reader(), POLLIN, 0}, {exit.get(), POLLIN, 0}}};
    const int ready = poll(events.data(), events.size(), static_cast<int>(std::min(left.count(), 1e6)) + 1);
    if (errno != EINTR) checked(ready, "poll");
    if (events[0].revents != 0) throw std::runtime_error("was interrupted");
    if (events[1].revents != 0) errors.drain();
    if (events[2].revents != 0) return;
  }
}

}  // namespace

Launcher::Launcher(Duration timeout) : timeout_(timeout) {
  // If SIGCHLD were inherited as ignored, the kernel would discard the exit status.
  std::signal(SIGCHLD, SIG_DFL);
  sigemptyset(&held_);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&held_, signal);  // As under nohup.
  }
  pthread_sigmask(SIG_BLOCK, &held_, &original_mask_);
}

Launcher::~Launcher() { pthread_sigmask(SIG_SETMASK, &original_mask_, nullptr); }

std::string Launcher::run(std::vector<std::string> command) const {
  Tail errors;
  Child child(command, errors.writer(), original_mask_);
  await_exit(child, errors, held_, timeout_);
  const int status = child.finish();
  errors.drain();
  std::string said = errors.last_line();
  if (status == 0) return said;

  const std::string fate = WIFSIGNALED(status) ? std::format("died of signal {} ({})", WTERMSIG(status),
                                                             strsignal(WTERMSIG(status)))
                                               : std::format("exited with status {}", WEXITSTATUS(status));
  throw std::runtime_error(said.empty() ? fate : fate + ": " + said);
}

}  // namespace creel::gate
