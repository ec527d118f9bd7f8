#pragma once

#include <sys/types.h>

#include <string>

#include "oracle/step.hpp"

namespace creel::oracle {

/// The step as Oracle.java reads it.
[[nodiscard]] std::string text_of(const Step& step);

/// Oracle.java in a child process. Both calls throw std::runtime_error if it is not there to answer.
class Jdk {
 public:
  /// `command` ends with a null pointer.
  explicit Jdk(char* const* command);
  Jdk(const Jdk&) = delete;
  Jdk& operator=(const Jdk&) = delete;
  ~Jdk();

  /// Returns the answer, once the pool has settled.
  [[nodiscard]] std::string play(const Step& step);

 private:
  int socket_;
  pid_t child_ = 0;
};

}  // namespace creel::oracle
