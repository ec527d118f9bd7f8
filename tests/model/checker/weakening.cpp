#include "checker/weakening.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <set>
#include <string>

#include "checker/sites.hpp"

namespace creel::model {
namespace {

using Models = std::vector<const Model*>;

constexpr std::uint64_t turns = 16;

std::filesystem::path top() { return CREEL_SOURCE_DIR; }

/// Without their indentation.
std::vector<std::string> lines_of(const std::filesystem::path& file) {
  std::ifstream in(top() / file);
  std::vector<std::string> lines;
  for (std::string line; std::getline(in, line);) lines.push_back(line.erase(0, line.find_first_not_of(' ')));
  return lines;
}

const char* name_of(std::memory_order order) {
  constexpr std::array names{"relaxed", "consume", "acquire", "release", "acq_rel", "seq_cst"};
  return names[static_cast<std::size_t>(order)];
}

std::vector<std::memory_order> one_step_weaker(const Site& site) {
  if (site.order == std::memory_order_acq_rel) return {std::memory_order_acquire, std::memory_order_release};
  if (site.order != std::memory_order_seq_cst) return {std::memory_order_relaxed};
  if (site.op == Op::load) return {std::memory_order_acquire};
  return {site.op == Op::store ? std::memory_order_release : std::memory_order_acq_rel};
}

/// In a child process, since the weakened code may crash. The models take turns, so the usual case is quick.
bool is_missed(const Weakening& weakening, const Models& models, double times) {
  std::cout.flush();
  if (const pid_t child = fork(); child != 0) {
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) throw std::runtime_error("cannot run a child process");
    if (WIFSIGNALED(status)) std::cout << "a model crashes\n";
    return status != 0;
  }
  weaken(weakening);
  for (std::uint64_t turn = 0; turn < turns; ++turn) {
    for (const Model* model : models) {
      const std::uint64_t runs = model->runs_at(times / turns);
      const Failure failure = model->explore(1 + turn * runs, runs);
      if (failure.reason.empty()) continue;
      std::cout << model->name << ", seed " << failure.seed << ": "
                << failure.reason.substr(0, failure.reason.find(':')) << '\n'
                << std::flush;
      std::_Exit(1);
    }
  }
  std::_Exit(0);
}

bool names_an_order(const std::string& line) {
  const std::string code = line.substr(0, line.find("//"));
  return std::ranges::any_of(std::array{"acquire)", "release)", "acq_rel)", "seq_cst)"},
                             [&](const char* order) { return code.contains(order); });
}

/// The lines of the library that name an order above relaxed.
std::set<std::pair<std::string, std::uint32_t>> lines_with_orders() {
  std::set<std::pair<std::string, std::uint32_t>> found;
  for (const char* folder : {"core", "queues"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(top() / folder)) {
      if (!entry.is_regular_file() || entry.path().stem() == "platform") continue;
      std::uint32_t number = 0;
      for (const std::string& line : lines_of(entry.path())) {
        ++number;
        if (names_an_order(line)) found.emplace(entry.path().lexically_relative(top()), number);
      }
    }
  }
  return found;
}

struct Totals {
  int missed = 0;
  int unseen = 0;

  void count_unseen(std::string_view file, std::uint32_t line) {
    ++unseen;
    std::cout << "UNSEEN: " << lines_of(file).at(line - 1) << '\n';
  }
};

}  // namespace

bool weaken_each(const Models& models, double times, std::string_view filter) {
  std::map<Site, Models> reached_by;
  for (const Model* model : models) {
    if (!model->fault.empty()) continue;
    // Past the seeds that the weakened runs take, or a fault of the code as it stands would count for them.
    if (const Failure failure = model->explore(1, model->runs_at(times) + turns); !failure.reason.empty()) {
      std::cout << model->name << " fails as it is, at seed " << failure.seed << ": " << failure.reason
                << '\n';
      return false;
    }
    const std::vector<Site> sites = take_reached_sites();
    for (const Site& site : std::set(sites.begin(), sites.end())) reached_by[site].push_back(model);
  }

  Totals totals;
  auto unreached = lines_with_orders();
  for (const auto& [site, its_models] : reached_by) {
    // A call may go on to the next line.
    if (unreached.erase({std::string(site.file), site.line}) == 0 &&
        !lines_of(site.file).at(site.line - 1).contains(name_of(site.order)))
      unreached.erase({std::string(site.file), site.line + 1});
    if (!site.file.contains(filter)) continue;
    for (const std::memory_order to : one_step_weaker(site)) {
      std::cout << site.file << ':' << site.line << ' ' << name_of(site.order) << " to " << name_of(to)
                << ": ";
      is_missed({site, to}, its_models, times) ? void(++totals.missed)
                                               : totals.count_unseen(site.file, site.line);
    }
  }
  for (const auto& [file, line] : unreached) {
    if (!file.contains(filter)) continue;
    std::cout << file << ':' << line << " is in no model: ";
    totals.count_unseen(file, line);
  }
  std::cout << totals.missed << " caught, " << totals.unseen << " unseen\n";
  return totals.unseen == 0 && totals.missed > 0;
}

}  // namespace creel::model
