#pragma once

#include <chrono>
#include <functional>
#include <string>

#include <sys/types.h>

namespace creel::bench {

/// A forked process that talks in lines of text. It dies with this object, and with its parent.
class Child {
 public:
  /// The child runs `body`, with its end of the connection. The caller must have no other threads.
  explicit Child(const std::function<void(int socket)>& body);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  void write_line(const std::string& line) const;
  /// Throws std::runtime_error, naming the cause, if the child ends or stays silent for `patience`.
  [[nodiscard]] std::string read_line(std::chrono::seconds patience = std::chrono::seconds(60));
  void signal(int number) const;

 private:
  [[nodiscard]] std::string reap();

  pid_t pid_ = 0;  // 0 once reaped
  int socket_ = -1;
};

/// Sends `line` and a newline. Throws std::system_error.
void send_line(int socket, const std::string& line);

}  // namespace creel::bench
