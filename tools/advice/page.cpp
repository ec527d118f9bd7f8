
#include "tools/advice/output.hpp"
#include "tools/advice/wording.hpp"

#include <format>

namespace creel::advice {
namespace {

using sizing::Outcome;

// One figure of an outcome, and the goal's limit on it.
struct Figure {
  const char* title;
  const char* unit;
  double (*of)(const Outcome&);
  double limit;
};

double milliseconds(Duration time) { return std::chrono::duration<double, std::milli>(time).count(); }

report::LineChart chart(const Figure& figure, const std::vector<SizePoint>& by_size, double headroom,
                        std::size_t chosen_max) {
  report::LineChart result{figure.title, {"max_size"}, {figure.unit}};
  report::Line at_load{"1x the load"};
  report::Line at_headroom{std::format("{:g}x the load", headroom)};
  report::Line goal{.name = "Goal", .dashed = true};
  for (const SizePoint& point : by_size) {
    const auto max = static_cast<double>(point.max);
    at_load.points.push_back({max, figure.of(point.at_load)});
    at_headroom.points.push_back({max, figure.of(point.at_headroom)});
    goal.points.push_back({max, figure.limit});
    if (point.max == chosen_max)
      result.marked = {std::format("Chosen: {}", point.max), at_headroom.points.back()};
  }
  result.lines = {at_load, goal};
  if (headroom != 1) result.lines.insert(result.lines.begin() + 1, at_headroom);
  return result;
}

void add_recommendation(const Advice& advice, const Recommendation& chosen,
                        const std::vector<SizePoint>& by_size, report::Page& page) {
  page.heading("Recommended: " + describe(options_for(chosen.sizes)));
  for (const std::string& line : reasons(advice, chosen)) page.paragraph(line);

  page.heading("Other sizes");
  page.paragraph(std::format("Each of these pools has capacity {}.", chosen.sizes.capacity));
  for (const Figure& figure :
       {Figure{"Latency p99", "ms", [](const Outcome& o) { return milliseconds(o.latency.p99); },
               milliseconds(advice.goal.p99)},
        Figure{"Rejected", "% of tasks", [](const Outcome& o) { return 100 * o.rejected_share(); },
               100 * advice.goal.max_rejected}}) {
    page.add(chart(figure, by_size, advice.goal.headroom, chosen.sizes.max));
  }

  page.heading("Other loads");
  page.add(load_table(advice.goal, chosen));
  if (const auto& verification = chosen.verification) {
    page.heading("Verification");
    page.paragraph(describe(*verification));
    page.add(verification_table(*verification));
  }
}

}  // namespace

report::Page to_page(const Advice& advice, const std::vector<SizePoint>& by_size) {
  report::Page page("creel tune");
  page.paragraph("Load: " + describe(advice.demand));
  page.paragraph("Machine: " + describe(advice.machine));
  page.paragraph("Goal: " + describe(advice.goal));
  if (const auto* chosen = std::get_if<Recommendation>(&advice.answer)) {
    add_recommendation(advice, *chosen, by_size, page);
  } else {
    page.paragraph(reason(advice, std::get<sizing::Limit>(advice.answer)));
  }
  return page;
}

}  // namespace creel::advice
