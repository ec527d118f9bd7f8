#include "oracle/jdk.hpp"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <sstream>
#include <stdexcept>
#include <system_error>

#include "stress/names.hpp"

namespace creel::oracle {
namespace {

constexpr timeval patience{120, 0};

struct Printer {
  void operator()(const New& step) {
    const Options& o = step.options;
    out << "new " << o.core_size << ' ' << o.max_size << ' ' << stress::name_of(o.queue.kind()) << ' '
        << (o.queue.capacity() == unlimited ? 0 : o.queue.capacity()) << ' '
        << stress::name_of(o.on_saturation) << ' ' << (o.keep_alive == New::brief) << ' ' << o.core_timeout
        << ' ' << o.prestart;
  }
  void operator()(Submit step) { out << "submit " << step.level; }
  void operator()(Release step) { out << "release " << step.task << ' ' << step.throws; }
  void operator()(Resize step) { out << "resize " << step.core_size << ' ' << step.max_size; }
  void operator()(Shutdown /*step*/) { out << "shutdown"; }
  void operator()(ShutdownNow /*step*/) { out << "shutdown_now"; }

  std::ostringstream out;
};

}  // namespace

std::string text_of(const Step& step) {
  Printer printer;
  std::visit(printer, step);
  return printer.out.str();
}

Jdk::Jdk(char* const* command) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::system_error(errno, std::generic_category(), "socketpair");
  socket_ = ends[0];
  setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO})
    posix_spawn_file_actions_adddup2(&actions, ends[1], stream);
  const int error = posix_spawnp(&child_, command[0], &actions, nullptr, command, environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error == 0) return;
  close(socket_);
  throw std::system_error(error, std::generic_category(), std::string("cannot run ") + command[0]);
}

Jdk::~Jdk() {
  close(socket_);
  kill(child_, SIGTERM);
  waitpid(child_, nullptr, 0);
}

std::string Jdk::play(const Step& step) {
  const std::string request = text_of(step) + '\n';
  send(socket_, request.data(), request.size(), MSG_NOSIGNAL);
  std::string answer;
  for (std::array<char, 512> buffer{}; !answer.ends_with('\n');) {
    const ssize_t count = read(socket_, buffer.data(), buffer.size());
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) throw std::runtime_error("the JDK gave no answer to: " + text_of(step));
    answer.append(buffer.data(), static_cast<std::size_t>(count));
  }
  answer.pop_back();
  return answer;
}

}  // namespace creel::oracle
