// Tasks that do real work, or really wait.

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <future>
#include <limits>
#include <stdexcept>
#include <string>
#include <system_error>
#include <thread>
#include <vector>

#include "bench/harness/cpus.hpp"
#include "bench/harness/cycle_clock.hpp"
#include "bench/harness/tally.hpp"
#include "bench/workloads/workloads.hpp"

namespace creel::bench {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

template <class Body>
class JobOf final : public Job {
 public:
  explicit JobOf(Body body) : body_(std::move(body)) {}
  void run(std::uint64_t id) override { body_(id); }

 private:
  Body body_;
};

void run_all(Meter& meter, Pool& pool, Job& job, std::size_t tasks) {
  const Tally tally;
  meter.start();
  for (std::size_t id = 0; id < tasks; ++id) pool.post(job, id);
  tally.await(Completions::of_first(tasks));
  meter.stop(tasks);
}

// A chain of multiplications, each waiting for the last: a fixed amount of work that touches no memory, and
// that hardly slows a sibling hardware thread. A spin on the clock would count time spent preempted as work.
[[gnu::noinline]] void burn(std::uint64_t steps) {
  std::uint64_t value = steps | 1;
  for (std::uint64_t step = 0; step < steps; ++step) {
    value *= value;
    asm volatile("" : "+r"(value));
  }
}

double ns_per_step() {
  constexpr std::uint64_t steps = 50'000;
  double best = std::numeric_limits<double>::infinity();
  for (int attempt = 0; attempt < 8; ++attempt) {
    const auto began = ticks();
    burn(steps);
    best = std::min(best, ns_between(began, ticks()));
  }
  return best / steps;
}

// Call it before the samples' processes are forked, so that every pool gets the same work.
std::uint64_t steps_for(std::chrono::nanoseconds time) {
  static const double step_ns = ns_per_step();
  return static_cast<std::uint64_t>(static_cast<double>(time.count()) / step_ns);
}

// Perfect use of the CPUs: a bare thread pinned to each does its share, all at once.
double perfect_ns(std::size_t threads, std::uint64_t steps) {
  const std::vector<std::size_t> cpus = allowed_cpus();
  std::vector<std::future<double>> shares;
  shares.reserve(threads);
  for (std::size_t index = 0; index < threads; ++index) {
    shares.push_back(
        std::async(std::launch::async, [share = steps / threads, cpu = cpus[index % cpus.size()]] {
          confine_to({&cpu, 1});
          const auto began = ticks();
          burn(share);
          return ns_between(began, ticks());
        }));
  }
  double sum = 0;
  for (auto& share : shares) sum += share.get();
  return sum / static_cast<double>(threads);
}

std::size_t hash_of(const std::string& bytes) { return std::hash<std::string>{}(bytes); }

// Files of 256 bytes to 128 KiB, in two levels of folders under the temporary directory.
class FileTree {
 public:
  struct File {
    fs::path path;
    std::size_t hash;
  };

  explicit FileTree(std::size_t count) : root_((fs::temp_directory_path() / "creel-bench-XXXXXX").string()) {
    if (mkdtemp(root_.data()) == nullptr) throw std::system_error(errno, std::generic_category(), root_);
    for (std::size_t index = 0; index < count; ++index) {
      const fs::path folder = fs::path(root_) / std::to_string(index % 4) / std::to_string(index / 4 % 4);
      fs::create_directories(folder);
      const std::string bytes(std::size_t{256} << (index % 10), static_cast<char>(index));
      files_.push_back({folder / std::to_string(index), hash_of(bytes)});
      std::ofstream(files_.back().path, std::ios::binary) << bytes;
    }
  }
  FileTree(const FileTree&) = delete;
  FileTree& operator=(const FileTree&) = delete;
  ~FileTree() {
    std::error_code ignored;
    fs::remove_all(root_, ignored);
  }

  [[nodiscard]] const std::vector<File>& files() const { return files_; }

 private:
  std::string root_;
  std::vector<File> files_;
};

std::string read_file(const fs::path& path) {
  std::string bytes(fs::file_size(path), '\0');
  std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  return bytes;
}

}  // namespace

Workload compute(std::size_t workers, std::chrono::nanoseconds each, std::size_t tasks) {
  return [=, steps = steps_for(each)](Meter& meter, const PoolKind& kind) {
    const std::size_t count = meter.sized(tasks);
    const double perfect = perfect_ns(workers, steps * count) / static_cast<double>(count);
    JobOf job([steps](std::uint64_t) { burn(steps); });
    const auto pool = kind.make_warm(workers);
    meter.repeat([&] { run_all(meter, *pool, job, count); });
    meter.set("slowdown", meter.figures().at("real_time") / perfect);
  };
}

Workload sleepers(std::size_t workers) {
  return [=](Meter& meter, const PoolKind& kind) {
    std::vector<std::thread::id> ran_on(meter.sized(4 * workers));
    JobOf job([&](std::uint64_t id) {
      ran_on[id] = std::this_thread::get_id();
      std::this_thread::sleep_for(2ms);
    });
    const auto pool = kind.make_warm(workers);
    std::size_t fewest_used = workers;
    meter.repeat([&] {
      run_all(meter, *pool, job, ran_on.size());
      std::ranges::sort(ran_on);
      fewest_used = std::min(fewest_used, ran_on.size() - std::ranges::unique(ran_on).size());
    });
    meter.set("unused_workers", static_cast<double>(workers - fewest_used));
  };
}

Workload hash_files(std::size_t workers) {
  return [=](Meter& meter, const PoolKind& kind) {
    const FileTree tree(meter.sized(160, 4));
    const auto& files = tree.files();
    std::vector<std::size_t> hashes(files.size());
    JobOf job([&](std::uint64_t id) { hashes[id] = hash_of(read_file(files[id].path)); });
    const auto pool = kind.make_warm(workers);
    meter.repeat([&] {
      std::ranges::fill(hashes, 0);
      run_all(meter, *pool, job, files.size());
      if (!std::ranges::equal(hashes, files, {}, {}, &FileTree::File::hash)) {
        throw std::runtime_error("a file has the wrong hash");
      }
    });
  };
}

Workload request_mix(std::size_t most_workers) {
  return [=, steps = steps_for(10us)](Meter& meter, const PoolKind& kind) {
    // Every request parses and answers; every other one also waits for a back end, now and then for long.
    JobOf job([steps](std::uint64_t id) {
      burn(steps);
      if (id % 2 == 0) std::this_thread::sleep_for(id % 32 == 0 ? 3ms : 1ms);
      burn(steps);
    });
    const auto pool = kind.make_warm(most_workers);
    meter.repeat([&] {
      std::this_thread::sleep_for(5ms);
      run_all(meter, *pool, job, meter.sized(16 * most_workers));
    });
  };
}

}  // namespace creel::bench
