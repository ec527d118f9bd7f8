#include "tools/results/results.hpp"

#include <json/json.h>

#include <array>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <memory>
#include <set>
#include <sstream>

namespace creel::results {
namespace {

// JsonCpp lists its errors on two lines each: the place, then the cause.
std::string first_error(const std::string& errors) {
  std::istringstream lines(errors);
  std::string place;
  std::string cause;
  lines.ignore(2);
  std::getline(lines, place);
  std::getline(lines >> std::ws, cause);
  return place + ": " + cause;
}

// JsonCpp, because Google Benchmark writes NaN and Infinity bare, and strict parsers refuse them.
Json::Value parse_json(std::string_view text) {
  if (text.empty()) throw ResultsError("it is empty");
  Json::CharReaderBuilder builder;
  builder["allowSpecialFloats"] = true;
  builder["failIfExtra"] = true;
  builder["stackLimit"] = 100;
  const std::unique_ptr<Json::CharReader> reader(builder.newCharReader());
  Json::Value root;
  std::string errors;
  if (!reader->parse(text.data(), text.data() + text.size(), &root, &errors)) {
    throw ResultsError("cut off or not JSON (" + first_error(errors) + ")");
  }
  return root;
}

double nanoseconds(const Json::Value& entry, const std::string& key) {
  static const std::map<std::string, double> units{{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}};
  const auto unit = units.find(entry["time_unit"].asString());
  if (unit == units.end()) throw ResultsError("time_unit is not ns, us, ms or s");
  if (!entry[key].isNumeric()) throw ResultsError(key + " is not a number");
  const double time = entry[key].asDouble() * unit->second;
  if (!std::isfinite(time) || time < 0) throw ResultsError(key + " is negative or not finite");
  return time;
}

Run to_run(const Json::Value& entry) {
  static const std::set<std::string> not_counters{"family_index", "per_family_instance_index",
                                                  "repetitions",  "repetition_index",
                                                  "threads",      "iterations",
                                                  "real_time",    "cpu_time"};
  Run run{
      .real_ns = nanoseconds(entry, "real_time"), .cpu_ns = nanoseconds(entry, "cpu_time"), .counters = {}};
  for (const std::string& key : entry.getMemberNames()) {
    const Json::Value& value = entry[key];
    if (value.isNumeric() && std::isfinite(value.asDouble()) && !not_counters.contains(key)) {
      run.counters[key] = value.asDouble();
    }
  }
  return run;
}

// Gathers the entries of the "benchmarks" array, one per repetition or aggregate, by name.
class Gatherer {
 public:
  void add(const Json::Value& entry) {
    if (!entry.isObject() || !entry["name"].isString()) throw ResultsError("it has no name");
    const bool aggregate = entry["run_type"] == "aggregate";
    if (aggregate && entry["aggregate_name"] != "median") return;

    Benchmark& benchmark = benchmark_of(entry);
    if (entry.isMember("label")) benchmark.label = entry["label"].asString();
    if (entry["error_occurred"] == true || entry["skipped"] == true) {
      benchmark.skipped = true;
      benchmark.reason = entry.get("error_message", entry["skip_message"]).asString();
    } else if (!aggregate || benchmark.runs.empty()) {
      benchmark.runs.push_back(to_run(entry));
    }
  }

  std::vector<Benchmark> take() { return std::move(benchmarks_); }

 private:
  struct Seen {
    std::size_t index;
    std::array<Json::Value, 2> registration;
  };

  Benchmark& benchmark_of(const Json::Value& entry) {
    const std::string name = entry.get("run_name", entry["name"]).asString();
    const std::array registration{entry["family_index"], entry["per_family_instance_index"]};
    const auto [seen, is_first] = seen_.try_emplace(name, Seen{benchmarks_.size(), registration});
    if (is_first) benchmarks_.emplace_back().name = name;
    Benchmark& benchmark = benchmarks_[seen->second.index];
    if (seen->second.registration != registration) benchmark.ambiguous = true;
    return benchmark;
  }

  std::map<std::string, Seen> seen_;
  std::vector<Benchmark> benchmarks_;
};

Results to_results(const Json::Value& root) {
  if (!root.isObject() || !root["context"].isObject() || !root["benchmarks"].isArray()) {
    throw ResultsError(
        R"(not Google Benchmark's JSON: it needs a "context" object and a "benchmarks" array)");
  }
  Results results;
  for (const std::string& key : root["context"].getMemberNames()) {
    const Json::Value& value = root["context"][key];
    if (!value.isArray() && !value.isObject()) results.context[key] = value.asString();
  }
  Gatherer gatherer;
  std::size_t position = 0;
  for (const Json::Value& entry : root["benchmarks"]) {
    ++position;
    try {
      gatherer.add(entry);
    } catch (const ResultsError& error) {
      throw ResultsError("entry " + std::to_string(position) + " of \"benchmarks\": " + error.what());
    }
  }
  results.benchmarks = gatherer.take();
  return results;
}

// Reads in blocks, so that the limit also holds for pipes and devices, which have no size.
std::string read_text(const std::filesystem::path& file) {
  std::ifstream in(file, std::ios::binary);
  std::string text;
  std::vector<char> block(std::size_t{1} << 16);
  while (in && text.size() <= max_file_bytes) {
    in.read(block.data(), std::ssize(block));
    text.append(block.data(), static_cast<std::size_t>(in.gcount()));
  }
  if (text.size() > max_file_bytes) {
    throw ResultsError("larger than the limit of " + std::to_string(max_file_bytes >> 20) + " MiB");
  }
  if (!in.eof()) throw ResultsError(std::strerror(errno));
  return text;
}

}  // namespace

Results parse_results(std::string_view json) {
  try {
    return to_results(parse_json(json));
  } catch (const Json::Exception& error) {
    throw ResultsError(std::string("not Google Benchmark's JSON: ") + error.what());
  }
}

Results read_results(const std::filesystem::path& file) {
  try {
    return parse_results(read_text(file));
  } catch (const ResultsError& error) {
    throw ResultsError(file.string() + ": " + error.what());
  }
}

}  // namespace creel::results
