#include <iostream>
#include <thread>

#include "tools/creel/subcommand.hpp"

namespace creel::cli {
namespace {

class TopologyCommand final : public Subcommand {
 public:
  [[nodiscard]] About about() const override {
    return {"topology", "Show this machine's CPUs", "creel topology --json"};
  }

  void declare(Flags& /*flags*/) override {}

  int run(Format format) override {
    const unsigned cpus = std::thread::hardware_concurrency();
    if (format == Format::json) {
      std::cout << "{\"online_cpus\": " << cpus << "}\n";
    } else {
      std::cout << "Online CPUs: " << cpus << '\n';
    }
    return 0;
  }
};

}  // namespace

Subcommand& topology_command() {
  static TopologyCommand command;
  return command;
}

}  // namespace creel::cli
