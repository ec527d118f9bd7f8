#include <nlohmann/json.hpp>

#include "tools/advice/output.hpp"
#include "tools/advice/wording.hpp"

namespace creel::advice {
namespace {

using namespace sizing;
using Json = nlohmann::ordered_json;

Json json_of(const Distribution& times) {
  return {{"mean", times.mean.count()},
          {"p50", times.p50.count()},
          {"p99", times.p99.count()},
          {"max", times.max.count()}};
}

Json json_of(const Outcome& outcome) {
  return {{"accepted", outcome.accepted},
          {"rejected", outcome.rejected},
          {"dropped", outcome.dropped},
          {"caller_ran", outcome.caller_ran},
          {"largest_pool_size", outcome.largest_pool_size},
          {"wait_us", json_of(outcome.wait)},
          {"latency_us", json_of(outcome.latency)}};
}

Json common_keys(const Demand& demand, const Machine& machine) {
  return {{"format_version", 1},
          {"tasks", demand.tasks},
          {"cpus", machine.cpus},
          {"thread_start_us", machine.thread_start.count()},
          {"wake_up_us", machine.wake_up.count()},
          {"time_slice_us", machine.time_slice.count()}};
}

const char* name_of(Limit limit) {
  if (limit == Limit::task_times) return "task_times";
  if (limit == Limit::cpus) return "cpus";
  return limit == Limit::max_threads ? "max_threads" : "overheads";
}

void add_recommendation(const Advice& advice, const Recommendation& chosen, Json& json) {
  json["core_size"] = chosen.sizes.core;
  json["max_size"] = chosen.sizes.max;
  json["queue_capacity"] = chosen.sizes.capacity;
  json["growth"] = "threads_first";
  json["reasons"] = reasons(advice, chosen);
  json["predicted"] = json_of(chosen.predicted);
  for (const auto& [speed, outcome] : chosen.by_load) {
    json["by_load"].push_back(
        {{"load", speed}, {"meets_goal", advice.goal.met_by(outcome)}, {"predicted", json_of(outcome)}});
  }
  if (const auto& verification = chosen.verification) {
    json["verify"] = {{"tasks", verification->demand.tasks},
                      {"cpus", verification->cpus},
                      {"predicted", json_of(verification->predicted)},
                      {"measured", json_of(verification->measured)}};
  }
}

}  // namespace

std::string to_json(const Prediction& prediction) {
  Json json = common_keys(prediction.demand, prediction.machine);
  json.update(json_of(prediction.outcome));
  json["warnings"] = warnings(prediction);
  return json.dump(2) + '\n';
}

std::string to_json(const Advice& advice) {
  Json json = common_keys(advice.demand, advice.machine);
  const auto* chosen = std::get_if<Recommendation>(&advice.answer);
  json["meets_goal"] = chosen != nullptr;
  if (chosen != nullptr) {
    add_recommendation(advice, *chosen, json);
  } else {
    const Limit limit = std::get<Limit>(advice.answer);
    json["limit"] = name_of(limit);
    json["reasons"].push_back(reason(advice, limit));
  }
  return json.dump(2) + '\n';
}

}  // namespace creel::advice
