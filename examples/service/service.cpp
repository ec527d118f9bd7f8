// A small service: it counts the words of each .txt file that is moved into a folder, and renames the file to
// .done. An I/O pool reads, a CPU pool counts, and a strand prints.
//
//   service service.yml FOLDER 9464 &
//   curl http://127.0.0.1:9464/metrics
//   kill %1

#include <prometheus/exposer.h>

#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>

#include <creel/config.hpp>
#include <creel/drain.hpp>
#include <creel/executor.hpp>
#include <creel/prometheus.hpp>
#include <creel/serial_executor.hpp>

namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

// Make it before any thread, so that all of them leave these signals alone.
class StopSignals {
 public:
  StopSignals() {
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGTERM);
    sigaddset(&signals_, SIGINT);
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
  }

  // `time` is under a second.
  bool arrive_within(std::chrono::nanoseconds time) {
    const timespec timeout{0, time.count()};
    return arrived_ = arrived_ || sigtimedwait(&signals_, nullptr, &timeout) > 0;
  }

 private:
  sigset_t signals_{};
  bool arrived_ = false;
};

std::string read_file(const fs::path& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  return {std::istreambuf_iterator<char>(file), {}};
}

std::size_t count_words(const std::string& text) {
  std::istringstream in(text);
  std::size_t words = 0;
  for (std::string word; in >> word;) ++words;
  return words;
}

class Service {
 public:
  explicit Service(const fs::path& config)
      : cpu_(creel::load_options(config, "cpu")), io_(creel::load_options(config, "io")) {
    metrics_->add(io_);
    metrics_->add(cpu_);
  }
  // An exception may end the service while the pools still use the strand.
  ~Service() { creel::drain(creel::Duration::max(), io_, cpu_); }

  [[nodiscard]] std::shared_ptr<prometheus::Collectable> metrics() const { return metrics_; }

  // Waits while the pools are full. A file that fails keeps the name .taken, and its error goes to stderr.
  void take(const fs::path& request) {
    const fs::path file = fs::path(request).replace_extension(".taken");
    fs::rename(request, file);
    io_.execute([this, file] {
      cpu_.execute([this, file, text = read_file(file)] {
        printer_.execute([file, words = count_words(text)] {
          std::cout << file.stem().string() << ": " << words << " words\n" << std::flush;
          fs::rename(file, fs::path(file).replace_extension(".done"));
        });
      });
    });
  }

  // Whether all that was taken has been finished.
  bool stop() { return creel::drain(30s, io_, cpu_); }

 private:
  creel::Executor cpu_;
  creel::Executor io_;
  creel::SerialExecutor printer_{cpu_};
  std::shared_ptr<creel::PrometheusCollector> metrics_ = std::make_shared<creel::PrometheusCollector>();
};

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4) throw std::invalid_argument("usage: service CONFIG FOLDER PORT");
  StopSignals signals;
  Service service(argv[1]);
  prometheus::Exposer exposer(std::string("127.0.0.1:") + argv[3]);
  exposer.RegisterCollectable(service.metrics());
  std::cerr << "metrics at http://127.0.0.1:" << exposer.GetListeningPorts().at(0) << "/metrics\n";

  while (!signals.arrive_within(50ms)) {
    for (const fs::directory_entry& entry : fs::directory_iterator(argv[2])) {
      if (entry.path().extension() == ".txt" && !signals.arrive_within(0s)) service.take(entry);
    }
  }
  const bool drained = service.stop();
  std::cerr << (drained ? "drained\n" : "gave up on unfinished work\n");
  return drained ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "service: " << error.what() << '\n';
  return 2;
}
