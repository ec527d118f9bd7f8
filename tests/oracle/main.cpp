#include <chrono>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <random>
#include <string>
#include <thread>

#include "oracle/generator.hpp"
#include "oracle/jdk.hpp"
#include "oracle/subject.hpp"
#include "stress/flags.hpp"

namespace creel::oracle {
namespace {

using namespace std::chrono_literals;

/// creel's answer once it is the expected one, or after a time that only a difference takes.
std::string settle(const Subject& subject, const std::string& outcome, const std::string& expected) {
  const auto deadline = std::chrono::steady_clock::now() + 20s;
  for (;; std::this_thread::sleep_for(20us)) {
    std::string answer = outcome + "; " + subject.view();
    if (answer == expected || std::chrono::steady_clock::now() > deadline) return answer;
  }
}

/// Returns the number of steps. At a difference it exits, since held tasks would block the pool's destructor.
std::uint64_t play_sequence(std::uint64_t seed, Jdk& jdk, Subject& subject) {
  Generator generator(seed);
  std::string story;
  std::uint64_t steps = 0;
  for (std::optional<Step> step = generator.first(); step;
       step = generator.next(subject.stats(), subject.fates())) {
    ++steps;
    story.append(text_of(*step)).append(1, '\n');
    const std::string outcome = subject.play(*step);
    const std::string expected = jdk.play(*step);
    const std::string answer = settle(subject, outcome, expected);
    if (answer != expected) {
      std::cerr << story << "the JDK: " << expected << "\ncreel:   " << answer
                << "\nFAILED. To play it again: --seed " << seed << " --sequences 1\n";
      std::_Exit(1);
    }
  }
  return steps;
}

}  // namespace
}  // namespace creel::oracle

int main(int argc, char** argv) {
  using namespace creel;
  std::uint64_t seed = std::random_device()();
  std::uint64_t sequences = 1000;
  const auto command = stress::parse_flags(
      argc, argv, "creel-oracle [FLAG...] -- java [OPTION...] Oracle.java",
      {{"seed", seed, 0, "The first sequence's seed; each later one has the next (random)"},
       {"sequences", sequences, 1, "How many pools to play from construction to termination (1000)"}});
  if (command.empty()) {
    std::cerr << argv[0] << ": the command that runs Oracle.java is missing; --help shows the usage\n";
    return 2;
  }
  std::cout << "seed " << seed << '\n' << std::flush;
  oracle::Subject subject;
  try {
    oracle::Jdk jdk(command.data());
    std::uint64_t steps = 0;
    for (std::uint64_t i = 0; i < sequences; ++i) steps += oracle::play_sequence(seed + i, jdk, subject);
    std::cout << sequences << " sequences, " << steps << " steps, no difference\n";
  } catch (const std::exception& error) {
    std::cerr << argv[0] << ": " << error.what() << '\n';
    std::_Exit(2);
  }
}
