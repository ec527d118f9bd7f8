#include <algorithm>
#include <charconv>
#include <cinttypes>
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include <creel/sync/platform.hpp>

#include "checker/catalog.hpp"
#include "checker/machine.hpp"
#include "checker/weakening.hpp"

namespace creel::model {
namespace {

constexpr const char* usage = R"(Usage: creel-models COMMAND

  check [TIMES [PREFIX]]   Run the models whose names start with PREFIX, at TIMES their quick bounds
  replay MODEL SEED        Print every step of one run
  weaken [TIMES [FILE]]    Weaken each order in the files whose paths contain FILE, and list those that no
                           model misses within TIMES its quick bound
)";

template <class Number>
std::optional<Number> positive(std::string_view text) {
  Number value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() && value > 0 && value < Number{1'000'000'000'000}
             ? std::optional(value)
             : std::nullopt;
}

std::vector<const Model*> models_named(std::string_view prefix) {
  std::vector<const Model*> models;
  for (const Model* model = Model::first; model != nullptr; model = model->next) {
    if (model->name.starts_with(prefix)) models.push_back(model);
  }
  std::ranges::sort(models, {}, &Model::name);
  if (models.empty())
    std::fprintf(stderr, "creel-models: no model is called %s\n", std::string(prefix).c_str());
  return models;
}

bool check(const Model& model, double times) {
  const Failure failure = model.explore(1, model.runs_at(times));
  const bool good = model.fault.empty() ? failure.reason.empty() : failure.reason.starts_with(model.fault);
  std::printf("%-6s %-36s ", good ? "ok" : "FAILED", std::string(model.name).c_str());
  if (failure.reason.empty()) {
    std::printf("%" PRIu64 " runs without a fault\n", model.runs_at(times));
  } else {
    std::printf("seed %" PRIu64 ": %s\n", failure.seed, failure.reason.c_str());
  }
  return good;
}

int run(std::vector<std::string_view> words) {
  const std::size_t given = words.size();
  words.resize(3);
  const std::optional<double> times = given > 1 ? positive<double>(words[1]) : 1;
  if (given <= 3 && words[0] == "check" && times) {
    const std::vector<const Model*> models = models_named(words[2]);
    if (models.empty()) return 2;
    return std::ranges::count_if(models, [&](const Model* model) { return !check(*model, *times); }) == 0 ? 0
                                                                                                          : 1;
  }
  if (given <= 3 && words[0] == "weaken" && times)
    return weaken_each(models_named(""), *times, words[2]) ? 0 : 1;
  if (const std::optional<std::uint64_t> seed = positive<std::uint64_t>(words[2]);
      given == 3 && words[0] == "replay" && seed) {
    const std::vector<const Model*> models = models_named(words[1]);
    if (models.empty()) return 2;
    const Failure failure = models.front()->explore(*seed, 1, true);
    std::puts(failure.reason.empty() ? "no fault" : failure.reason.c_str());
    return failure.reason.empty() ? 0 : 1;
  }
  std::fputs(usage, stderr);
  return 2;
}

}  // namespace

Failure Model::explore(std::uint64_t first_seed, std::uint64_t count, bool trace) const {
  static void (*current)() = nullptr;
  current = body;
  const auto main_thread = [] {
    current();
    sync::run_exit_hooks();
  };
  return model::explore(main_thread, first_seed, count, trace);
}

}  // namespace creel::model

int main(int argc, char** argv) {
  // Until a process has had a second thread, std::shared_ptr counts without atomics.
  std::thread([] {}).join();
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  return creel::model::run({argv + 1, argv + argc});
}
