#pragma once

#include <vector>

#include "tools/creel/flags.hpp"

namespace creel::cli {

/// The exit code for bad input, and for any other exception that leaves a subcommand.
inline constexpr int exit_error = 2;

/// What `--help` says of a subcommand.
struct About {
  const char* name;
  const char* summary;
  const char* example;
};

/// How results are printed on stdout. Every subcommand has `--json`.
enum class Format { text, json };

/// One verb of the `creel` command. The values of its flags are its members.
class Subcommand {
 public:
  virtual ~Subcommand() = default;

  [[nodiscard]] virtual About about() const = 0;
  /// Binds each flag to a member.
  virtual void declare(Flags& flags) = 0;
  /// Returns the exit code. The message of an exception becomes one line on stderr, with `exit_error`.
  [[nodiscard]] virtual int run(Format format) = 0;
};

using Subcommands = std::vector<Subcommand*>;

/// Runs the subcommand that the arguments name, and returns the exit code of the process.
[[nodiscard]] int dispatch(const Subcommands& subcommands, int argc, char** argv);

}  // namespace creel::cli
