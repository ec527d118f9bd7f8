#include <iostream>
#include <stdexcept>

#include <creel/cpus.hpp>
#ifdef CREEL_WITH_YAML
#include <creel/config.hpp>
#endif

#include "tools/advice/output.hpp"
#include "tools/creel/sizing_flags.hpp"
#include "tools/creel/subcommand.hpp"

namespace creel::cli {
namespace {

// Not measured, so that the same flags always give the same answer.
constexpr Duration usual_thread_start = std::chrono::microseconds(50);

std::size_t parse_limit(const std::string& text) {
  return text == "unlimited" ? unlimited : parse_count(text);
}

class SimulateCommand final : public Subcommand {
 public:
  [[nodiscard]] About about() const override {
    return {"simulate", "Predict what one pool does under a load",
            "creel simulate --rate 2000 --cpu 200us --blocked 5ms --core 4 --max 16 --capacity 50"};
  }

  void declare(Flags& flags) override {
    load_.declare(flags);
    Flag config = flags.value("--config", config_, "The pool, as a YAML file");
    flags.value("--section", section_, "Its section in that file (default: pool)").needs(config);
    for (const Flag flag : declare_pool(flags)) config.excludes(flag);
    machine_.declare(flags, format_duration(usual_thread_start), "0");
    flags.toggle("--closed-loop", closed_loop_,
                 "One submitter keeps the gaps, so a blocked or caller-run submit delays the later ones");
  }

  int run(Format format) override {
    const sizing::Machine machine = machine_.over({usable_cpus(), usual_thread_start});
    const Options options = resolve(pool(), machine);
    const std::vector<sizing::Job> load = load_.read();
    const advice::Prediction prediction{demand_of(load), machine, options,
                                        simulate(load, options, machine, {.closed_loop = closed_loop_})};
    std::cout << (format == Format::json ? to_json(prediction) : to_text(prediction));
    return 0;
  }

 private:
  std::vector<Flag> declare_pool(Flags& flags) {
    using enum Saturation;
    return {flags.value("--core", options_.core_size, "Or as flags: core_size (default: the CPUs)"),
            flags.custom(
                "--max", "N", [this](const std::string& text) { options_.max_size = parse_limit(text); },
                "max_size, or unlimited (default: core_size)"),
            flags.custom(
                "--capacity", "N",
                [this](const std::string& text) { options_.queue = Queue::bounded(parse_limit(text)); },
                "Of the queue; 0 is a handoff (default: unlimited)"),
            flags.choice("--on-saturation", options_.on_saturation,
                         {{"abort", abort},
                          {"caller_runs", caller_runs},
                          {"discard", discard},
                          {"discard_oldest", discard_oldest},
                          {"block", block}},
                         "What a submit to a full pool does (default: abort)"),
            flags.choice("--growth", options_.growth,
                         {{"queue_first", Growth::queue_first}, {"threads_first", Growth::threads_first}},
                         "When the pool grows (default: queue_first with --capacity, else threads_first)"),
            flags.value("--keep-alive", options_.keep_alive, "Of an idle worker above core (default: 60s)"),
            flags.toggle("--core-timeout", options_.core_timeout, "Core workers retire too"),
            flags.toggle("--prestart", options_.prestart, "The core workers are up from the start")};
  }

  [[nodiscard]] Options pool() const {
    if (!config_) return options_;
#ifdef CREEL_WITH_YAML
    return load_options(*config_, section_);
#else
    throw std::invalid_argument("--config needs yaml-cpp, and this creel was built without it");
#endif
  }

  LoadFlags load_;
  MachineFlags machine_;
  std::optional<std::filesystem::path> config_;
  std::string section_ = "pool";
  Options options_;
  bool closed_loop_ = false;
};

}  // namespace

Subcommand& simulate_command() {
  static SimulateCommand command;
  return command;
}

}  // namespace creel::cli
