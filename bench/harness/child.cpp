#include "bench/harness/child.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <stdexcept>
#include <system_error>
#include <utility>

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace creel::bench {
namespace {

[[noreturn]] void fail(const char* call) { throw std::system_error(errno, std::generic_category(), call); }

// noexcept, because an exception must not unwind into the child's copy of its parent's stack.
[[noreturn]] void live_and_exit(pid_t parent, const std::function<void(int)>& body, int socket) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() == parent) body(socket);
  _exit(0);
}

}  // namespace

Child::Child(const std::function<void(int)>& body) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail("socketpair");
  const pid_t parent = getpid();
  pid_ = fork();
  if (pid_ == 0) live_and_exit(parent, body, ends[1]);
  close(ends[1]);
  socket_ = ends[0];
  if (pid_ < 0) {
    close(socket_);
    fail("fork");
  }
}

Child::~Child() {
  signal(SIGKILL);
  if (pid_ != 0) waitpid(pid_, nullptr, 0);
  close(socket_);
}

void Child::write_line(const std::string& line) const { send_line(socket_, line); }

std::string Child::read_line(std::chrono::seconds patience) {
  std::string line;
  for (char next = 0; next != '\n'; line += next) {
    pollfd readable{socket_, POLLIN, 0};
    if (poll(&readable, 1, static_cast<int>(std::chrono::milliseconds(patience).count())) == 0) {
      throw std::runtime_error("hung: no answer in " + std::to_string(patience.count()) + " s");
    }
    if (read(socket_, &next, 1) != 1) throw std::runtime_error(reap());
  }
  line.pop_back();
  return line;
}

void Child::signal(int number) const {
  if (pid_ != 0) kill(pid_, number);
}

std::string Child::reap() {
  int status = 0;
  if (pid_ == 0 || waitpid(std::exchange(pid_, 0), &status, 0) < 0) return "the process is gone";
  if (WIFSIGNALED(status)) return std::string("the process died: ") + strsignal(WTERMSIG(status));
  return "the process exited with status " + std::to_string(WEXITSTATUS(status));
}

void send_line(int socket, const std::string& line) {
  const std::string text = line + '\n';
  if (send(socket, text.data(), text.size(), MSG_NOSIGNAL) != static_cast<ssize_t>(text.size())) fail("send");
}

}  // namespace creel::bench
