#include "bench/catalog.hpp"

#include <utility>

#include "bench/harness/cpus.hpp"

namespace creel::bench {
namespace {

// The trip is timed first, while no pool's threads are about.
Figures with_line_round_trip(const Settings& settings, const std::function<Figures()>& measure) {
  if (settings.smoke) return measure();
  const Figures trip = isolated([] {
    const auto ns = line_round_trip_ns();
    return ns ? Figures{{"line_round_trip_ns", *ns}} : Figures{};
  });
  Figures figures = measure();
  figures.insert(trip.begin(), trip.end());
  return figures;
}

}  // namespace

Row& Row::on(const PoolNames& pools, const Workload& workload) {
  for (const std::string& pool : pools) {
    const PoolKind& kind = pool_named(pool);
    if (kind.make) on(pool, [workload, &kind](Meter& meter) { workload(meter, kind); });
  }
  return *this;
}

Row& Row::on(std::string pool, std::function<void(Meter&)> measure) {
  entries_.push_back({std::move(pool), [measure = std::move(measure)](const Settings& settings) {
                        const auto sample = [&] {
                          Meter meter(settings);
                          measure(meter);
                          return meter.figures();
                        };
                        return with_line_round_trip(settings, [&] { return isolated(sample); });
                      }});
  return *this;
}

Row& Row::on_jdk(const PoolNames& pools, const jdk::Request& request) {
  if (!jdk::available()) return *this;
  for (const std::string& pool : pools) {
    entries_.push_back({pool, [pool, request](const Settings& settings) {
                          return with_line_round_trip(settings,
                                                      [&] { return jdk::measure(pool, request, settings); });
                        }});
  }
  return *this;
}

Row& Row::target(const std::string& pool, double ratio, const std::string& metric,
                 const std::string& against) {
  return annotate(pool, "target:" + metric + ':' + against, ratio);
}

Row& Row::limit(const std::string& pool, const std::string& metric, double most) {
  return annotate(pool, "limit:" + metric, most);
}

Row& Row::annotate(const std::string& pool, const std::string& key, double value) {
  for (Entry& entry : entries_) {
    if (entry.pool == pool) entry.targets[key] = value;
  }
  return *this;
}

}  // namespace creel::bench
