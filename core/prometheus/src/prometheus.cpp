#include <creel/prometheus.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cwchar>
#include <limits>
#include <locale>
#include <stdexcept>
#include <utility>

namespace creel {
namespace {

using prometheus::ClientMetric;
using prometheus::MetricFamily;
using prometheus::MetricType;
using Seconds = std::chrono::duration<double>;

constexpr double infinity = std::numeric_limits<double>::infinity();

// Buckets end at the powers of two of nanoseconds, where the pool's counts are exact: from 1 us to 69 s.
constexpr int first_bucket_bit = 10;
constexpr int last_bucket_bit = 36;

struct Reading {
  std::string name;
  Stats stats;
  std::size_t room;
  bool timed;
  Timings timings;
};

struct Number {
  const char* name;
  MetricType type;
  const char* help;
  std::uint64_t (*read)(const Reading&);
};

template <auto Field>
std::uint64_t stat(const Reading& reading) {
  return reading.stats.*Field;
}

constexpr std::array<Number, 11> numbers{{
    {"executor_completed_tasks_total", MetricType::Counter, "Tasks that have run, failed ones included.",
     stat<&Stats::completed>},
    {"executor_failed_tasks_total", MetricType::Counter, "Accepted tasks that threw.", stat<&Stats::failed>},
    {"executor_rejected_tasks_total", MetricType::Counter,
     "Tasks that were neither accepted nor run by their caller.", stat<&Stats::rejected>},
    {"executor_dropped_tasks_total", MetricType::Counter,
     "Tasks that were accepted, then evicted, cancelled or handed back.", stat<&Stats::dropped>},
    {"executor_caller_ran_tasks_total", MetricType::Counter,
     "Tasks that their submitter ran, as the pool was saturated.", stat<&Stats::caller_ran>},
    {"executor_active_threads", MetricType::Gauge, "Workers that have a task.", stat<&Stats::active>},
    {"executor_queued_tasks", MetricType::Gauge, "Tasks that wait for a worker.", stat<&Stats::queued>},
    {"executor_queue_remaining_tasks", MetricType::Gauge, "Free places in the queue.",
     [](const Reading& reading) -> std::uint64_t { return reading.room; }},
    {"executor_pool_size_threads", MetricType::Gauge, "Workers that exist.", stat<&Stats::pool_size>},
    {"executor_pool_core_threads", MetricType::Gauge, "The core size.", stat<&Stats::core_size>},
    {"executor_pool_max_threads", MetricType::Gauge, "The max size.", stat<&Stats::max_size>},
}};

ClientMetric& add_metric(MetricFamily& family, const Reading& reading) {
  ClientMetric& metric = family.metric.emplace_back();
  metric.label = {{"name", reading.name}};
  return metric;
}

MetricFamily family_of(const Number& number, const std::vector<Reading>& readings) {
  MetricFamily family{number.name, number.help, number.type, {}};
  for (const Reading& reading : readings) {
    const std::uint64_t value = number.read(reading);
    ClientMetric& metric = add_metric(family, reading);
    (number.type == MetricType::Counter ? metric.counter.value : metric.gauge.value) =
        value == unlimited ? infinity : static_cast<double>(value);
  }
  return family;
}

MetricFamily family_of(const char* name, const char* help, Histogram Timings::* which,
                       const std::vector<Reading>& readings) {
  MetricFamily family{name, help, MetricType::Histogram, {}};
  for (const Reading& reading : readings) {
    if (!reading.timed) continue;
    const Histogram& times = reading.timings.*which;
    ClientMetric::Histogram& out = add_metric(family, reading).histogram;
    out.sample_count = times.count();
    out.sample_sum = Seconds(times.sum()).count();
    for (int bit = first_bucket_bit; bit <= last_bucket_bit; ++bit) {
      const std::chrono::nanoseconds end(std::int64_t{1} << bit);
      out.bucket.push_back({times.count_up_to(end), Seconds(end).count()});
    }
    out.bucket.push_back({out.sample_count, infinity});
  }
  return family;
}

// Prometheus drops a whole scrape for one label that is not.
bool is_utf8(const std::string& text) {
  using Decoder = std::codecvt<char32_t, char8_t, std::mbstate_t>;
  const std::u8string bytes(text.begin(), text.end());
  std::u32string decoded(bytes.size(), U' ');
  std::mbstate_t state{};
  const char8_t* read = nullptr;
  char32_t* written = nullptr;
  return std::use_facet<Decoder>(std::locale::classic())
                 .in(state, bytes.data(), bytes.data() + bytes.size(), read, decoded.data(),
                     decoded.data() + decoded.size(), written) == Decoder::ok &&
         std::ranges::none_of(decoded, [](char32_t point) { return point >= 0xd800 && point <= 0xdfff; });
}

/// Keeps a pool alive, if it still is. Let go outside the mutex: the last owner destroys the options.
class Hold {
 public:
  explicit Hold(const std::weak_ptr<detail::Pool>& pool) noexcept : pool_(pool.lock()) {}
  Hold(Hold&&) = default;
  Hold& operator=(Hold&&) = default;
  ~Hold() {
    if (pool_) sync::note_release(pool_.get());
  }

  /// Null if the pool is gone.
  [[nodiscard]] const detail::Pool* get() const noexcept { return pool_.get(); }

 private:
  std::shared_ptr<detail::Pool> pool_;
};

}  // namespace

void PrometheusCollector::add(const Executor& pool) {
  const Options options = pool.options();
  if (!is_utf8(options.name))
    throw std::invalid_argument("creel: the name of pool '" + options.name +
                                "' is not UTF-8, as a label must be");
  Hold namesake({});
  const std::lock_guard lock(mutex_);
  std::erase_if(pools_, [](const auto& entry) { return entry.second.pool.expired(); });
  Watched& watched = pools_[options.name];
  namesake = Hold(watched.pool);
  if (namesake.get() != nullptr && namesake.get()->state() != State::terminated)
    throw std::invalid_argument("creel: the collector already has a live pool named '" + options.name + "'");
  watched = {pool.pool(), options.queue.capacity()};
}

std::vector<MetricFamily> PrometheusCollector::Collect() const {
  std::unique_lock lock(mutex_);
  const std::map<std::string, Watched> pools = pools_;
  lock.unlock();

  std::vector<Reading> readings;
  for (const auto& [name, watched] : pools) {
    const Hold hold(watched.pool);
    const detail::Pool* pool = hold.get();
    if (pool == nullptr || pool->closed()) continue;
    const Stats stats = pool->stats();
    const std::size_t room = watched.capacity == unlimited
                                 ? unlimited
                                 : watched.capacity - std::min(watched.capacity, stats.queued);
    readings.push_back({name, stats, room, pool->stopwatch() != nullptr, pool->timings()});
  }

  std::vector<MetricFamily> families;
  families.reserve(numbers.size() + 2);
  for (const Number& number : numbers) families.push_back(family_of(number, readings));
  families.push_back(family_of("executor_seconds", "How long tasks ran.", &Timings::run, readings));
  families.push_back(
      family_of("executor_idle_seconds", "How long tasks waited to start.", &Timings::wait, readings));
  std::erase_if(families, [](const MetricFamily& family) { return family.metric.empty(); });
  return families;
}

}  // namespace creel
