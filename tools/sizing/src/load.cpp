#include <creel/sizing/load.hpp>

#include <cmath>
#include <random>
#include <stdexcept>
#include <string>

namespace creel::sizing {

std::vector<Job> generate(const SyntheticLoad& description) {
  if (!(description.rate > 0) || !std::isfinite(description.rate)) {
    throw std::invalid_argument("rate must be above 0");
  }
  if (description.tasks == 0 || description.tasks > max_tasks) {
    throw std::invalid_argument("tasks is " + std::to_string(description.tasks) + "; it must be from 1 to " +
                                std::to_string(max_tasks));
  }
  std::mt19937_64 random(description.seed);
  std::exponential_distribution<double> exponential;
  std::lognormal_distribution<double> lognormal(-0.5, 1);  // its mean is 1
  const auto draw = [&](Duration mean) {
    if (description.times == Times::constant) return mean;
    return mean * (description.times == Times::exponential ? exponential(random) : lognormal(random));
  };

  const Duration mean_gap = std::chrono::seconds(1) / description.rate;
  std::vector<Job> jobs(description.tasks);
  Duration now{};
  for (Job& job : jobs) {
    job = {now, draw(description.cpu), draw(description.blocked)};
    now += mean_gap * exponential(random);
  }
  check(jobs);
  return jobs;
}

void check(Load load) {
  if (load.empty()) throw std::invalid_argument("the load has no tasks");
  if (load.front().arrival != Duration::zero())
    throw std::invalid_argument("the load does not start at time 0");
  Duration previous{};
  for (const Job& job : load) {
    if (!in_range(job.arrival) || !in_range(job.cpu) || !in_range(job.blocked)) {
      throw std::invalid_argument("the load has a time that is negative or longer than 285 years");
    }
    if (job.arrival < previous) throw std::invalid_argument("the load is not in order of arrival");
    previous = job.arrival;
  }
}

Demand demand_of(Load load) {
  Demand demand{load.size()};
  for (const Job& job : load) {
    demand.span = job.arrival;
    demand.cpu += job.cpu;
    demand.blocked += job.blocked;
  }
  return demand;
}

}  // namespace creel::sizing
