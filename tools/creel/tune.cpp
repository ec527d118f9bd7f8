#include <cerrno>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <system_error>

#include <creel/sizing/replay.hpp>

#include "tools/advice/output.hpp"
#include "tools/creel/progress.hpp"
#include "tools/creel/sizing_flags.hpp"
#include "tools/creel/subcommand.hpp"

namespace creel::cli {
namespace {

using Path = std::optional<std::filesystem::path>;

constexpr int exit_no_pool = 1;

// Calls `work` with a function that moves a progress bar.
template <class Work>
auto with_progress(const char* label, Work work) {
  ProgressBar bar(label);
  return work([&bar](double done) { bar.update(done); });
}

void refuse_same_file(const char* flags, const Path& first, const Path& second) {
  std::error_code missing;
  if (first && second && (*first == *second || equivalent(*first, *second, missing))) {
    throw std::invalid_argument(std::string(flags) + " are the same file");
  }
}

void save(const std::filesystem::path& file, const std::string& text) {
  std::ofstream out(file);
  if (!(out << text << std::flush)) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + file.string());
  }
}

class TuneCommand final : public Subcommand {
 public:
  [[nodiscard]] About about() const override {
    return {"tune", "Recommend core, max and capacity for a load. Exits 1 if no pool can meet the goal",
            "creel tune --rate 2000 --cpu 200us --blocked 5ms --p99 30ms -o pool.yml"};
  }

  void declare(Flags& flags) override {
    load_.declare(flags);
    flags.value("--p99", goal_.p99, "The limit on latency, from arrival to finish").required();
    flags.percentage("--max-rejected", goal_.max_rejected, "The limit on rejections (default: 0.1%)");
    flags.value("--headroom", goal_.headroom, "The limits hold at this multiple of the load (default: 1.3)");
    flags.value("--max-threads", goal_.max_threads, "The largest max to consider (default: 1024)");
    flags.toggle(
        "--sustained", goal_.sustained,
        "The load goes on after the trace ends, so the pool must keep up with it (always, with --rate)");
    machine_.declare(flags, "measured here", "measured here");
    const Flag verify = flags.toggle("--verify", verify_,
                                     "Replay the load on a real pool, and print measured beside predicted");
    flags.value("--verify-for", verify_for_, "How much of the load to replay (default: 10s)").needs(verify);
    flags.value("-o,--output", config_, "Write the pool as a config file, in the section 'pool'");
    flags.value("--report", report_, "Write a page that draws latency and rejections against pool size");
  }

  int run(Format format) override {
    refuse_same_file("--trace and -o", load_.trace(), config_);
    refuse_same_file("--trace and --report", load_.trace(), report_);
    refuse_same_file("-o and --report", config_, report_);
    if (!load_.trace()) goal_.sustained = true;
    const std::vector<sizing::Job> load = load_.read();
    const sizing::Machine here = sizing::measure_machine();

    advice::Advice advice = with_progress("Tuning", [&](const auto& progress) {
      return advice::advise(load, goal_, machine_.over(here), progress);
    });
    auto* chosen = std::get_if<advice::Recommendation>(&advice.answer);
    if (verify_ && chosen != nullptr) {
      chosen->verification = with_progress("Verifying", [&](const auto& progress) {
        return advice::verify(load, chosen->sizes, here, verify_for_, progress);
      });
    }
    std::cout << (format == Format::json ? to_json(advice) : to_text(advice)) << std::flush;

    if (config_ && chosen != nullptr) save(*config_, to_yaml(advice, chosen->sizes));
    if (report_) {
      const auto by_size = with_progress("Drawing", [&](const auto& progress) {
        return chosen != nullptr ? vary_max(load, advice, chosen->sizes, progress)
                                 : std::vector<advice::SizePoint>();
      });
      to_page(advice, by_size).save(*report_);
    }
    return chosen != nullptr ? 0 : exit_no_pool;
  }

 private:
  LoadFlags load_;
  MachineFlags machine_;
  sizing::Goal goal_;
  bool verify_ = false;
  Duration verify_for_ = std::chrono::seconds(10);
  Path config_;
  Path report_;
};

}  // namespace

Subcommand& tune_command() {
  static TuneCommand command;
  return command;
}

}  // namespace creel::cli
