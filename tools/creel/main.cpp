#include "tools/creel/subcommand.hpp"

namespace creel::cli {

// Each is defined in the file of its name, and returns a static object.
Subcommand& topology_command();
Subcommand& compare_command();
Subcommand& report_command();
Subcommand& simulate_command();
Subcommand& tune_command();

}  // namespace creel::cli

int main(int argc, char** argv) {
  using namespace creel::cli;
  return dispatch(
      {
          &topology_command(),
          &compare_command(),
          &report_command(),
          &simulate_command(),
          &tune_command(),
      },
      argc, argv);
}
