#include <creel/trace_recorder.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <chrono>
#include <fstream>
#include <span>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include <creel/detail/thread_times.hpp>

#include "core/src/services/trace_record.hpp"

namespace creel {
namespace {

using Clock = std::chrono::steady_clock;
using detail::ThreadTimes;
using Record = detail::TraceRecord;
using Fate = Record::Fate;

// While it lives it times one task. A task that `get` or `caller_runs` runs inside another of the same trace
// has a record of its own, so its time is taken off the outer one's.
class Stopwatch {
 public:
  Stopwatch(Record& record, const void* trace) noexcept : record_(record), trace_(trace) { innermost = this; }
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;

  ~Stopwatch() {
    const Duration cpu = detail::thread_cpu_time() - start_.cpu;  // before the full reading adds its cost
    const ThreadTimes elapsed = ThreadTimes::now() - start_;
    record_.ran(std::max(cpu - nested_.cpu, Duration::zero()), (elapsed - nested_).blocked());
    innermost = outer_;
    if (outer_ != nullptr && outer_->trace_ == trace_) outer_->nested_ += elapsed;
  }

 private:
  static inline thread_local Stopwatch* innermost = nullptr;

  Record& record_;
  const void* trace_;
  Stopwatch* outer_ = innermost;
  ThreadTimes nested_;
  ThreadTimes start_ = ThreadTimes::now();
};

// Not through the stream, whose locale might group digits or write a decimal comma.
std::string cell(Duration time) {
  std::array<char, 32> digits{};
  char* end = std::to_chars(digits.begin(), digits.end(), time.count(), std::chars_format::fixed, 1).ptr;
  return std::string(digits.begin(), end) + ',';
}

}  // namespace

class TraceRecorder::Log {
 public:
  explicit Log(std::size_t capacity) : records_(capacity) {}

  // Null once the log is full.
  Record* arrive() noexcept {
    const std::size_t index = arrivals_.fetch_add(1, std::memory_order_relaxed);
    if (index >= records_.size()) return nullptr;
    Record& record = records_[index];
    record.arrived(Clock::now() - start_);
    return &record;
  }

  [[nodiscard]] std::span<const Record> kept() const noexcept {
    return {records_.data(), std::min(arrivals_.load(std::memory_order_relaxed), records_.size())};
  }
  [[nodiscard]] std::size_t dropped() const noexcept {
    return std::max(arrivals_.load(std::memory_order_relaxed), records_.size()) - records_.size();
  }

 private:
  std::vector<Record> records_;
  std::atomic<std::size_t> arrivals_ = 0;
  Clock::time_point start_ = Clock::now();
};

class TraceRecorder::TimedTask {
 public:
  TimedTask(Task task, std::shared_ptr<Log> log, Record& record) noexcept
      : task_(std::move(task)), log_(std::move(log)), record_(&record) {}
  TimedTask(TimedTask&&) noexcept = default;
  ~TimedTask() {
    if (task_) record_->unrun();
  }

  void operator()() {
    const Stopwatch stopwatch(*record_, log_.get());
    task_();
  }

 private:
  Task task_;  // empty once it has run or moved
  std::shared_ptr<Log> log_;
  Record* record_;
};

TraceRecorder::TraceRecorder(std::size_t max_tasks) : log_(std::make_shared<Log>(max_tasks)) {
  if (max_tasks == 0) throw std::invalid_argument("creel: max_tasks is 0; it must be at least 1");
}

std::size_t TraceRecorder::recorded() const noexcept { return log_->kept().size(); }

std::size_t TraceRecorder::dropped() const noexcept { return log_->dropped(); }

Task TraceRecorder::observe(Task task) {
  Record* record = log_->arrive();
  if (record == nullptr) return task;
  return TimedTask(std::move(task), log_, *record);
}

void TraceRecorder::refused() noexcept {
  if (Record* record = log_->arrive()) record->unrun();
}

void TraceRecorder::write(std::ostream& out) const {
  if (const std::size_t count = dropped(); count > 0) {
    out << "# The recorder was full and dropped the last " << std::to_string(count) << " arrivals.\n";
  }
  if (!ThreadTimes::sees_runnable()) {
    out << "# Without /proc/thread-self/schedstat the blocked times may include waits for a CPU.\n";
  }
  out << "arrival_us,cpu_us,blocked_us,outcome\n";
  for (const Record& record : log_->kept()) {
    const auto [fate, arrival, cpu, blocked] = record.read();
    if (fate == Fate::ran) {
      out << cell(arrival) << cell(cpu) << cell(blocked) << "ran\n";
    } else if (fate != Fate::unused) {
      out << cell(arrival) << (fate == Fate::unrun ? ",,unrun\n" : ",,unfinished\n");
    }
  }
}

void TraceRecorder::save(const std::filesystem::path& file) const {
  std::ofstream out(file);
  if (out) write(out);
  if (!out.flush())
    throw std::system_error(errno, std::generic_category(), "creel: cannot write " + file.string());
}

}  // namespace creel
