#include "tools/gate/verdict.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace creel::gate {

std::string_view name_of(Verdict verdict) {
  constexpr std::array names{"faster", "pass", "unclear", "regression"};
  return names.at(static_cast<std::size_t>(verdict));
}

Finding judge(const Samples& samples, const Rule& rule, std::size_t benchmarks) {
  const std::vector<double> ratios = results::paired_ratios(samples.new_ns, samples.old_ns);
  if (ratios.empty()) return {.old_ns = NAN, .new_ns = NAN, .change = {NAN, NAN, NAN}, .detectable = NAN};

  // Any benchmark can raise a false alarm, so they share the risk at the low end (Bonferroni). A wrong pass
  // needs the very benchmark that regressed to be cleared, so at the high end each has the whole risk.
  const double risk = (1 - rule.confidence) / 2;
  const results::Estimate ratio = results::estimate_median_sequentially(
      ratios, {.below = risk / static_cast<double>(benchmarks), .above = risk});
  const double limit = 1 + rule.threshold;
  const bool bounded = std::isfinite(ratio.low);

  Finding finding{.settled = bounded && (ratio.low > limit || ratio.high <= limit),
                  .pairs = ratios.size(),
                  .old_ns = results::median(samples.old_ns),
                  .new_ns = results::median(samples.new_ns),
                  .change = {ratio.median - 1, ratio.low - 1, ratio.high - 1},
                  .detectable = bounded ? ratio.median / ratio.low - 1 : INFINITY};
  if (ratio.low > 1 && ratio.median > limit) {
    finding.verdict = Verdict::regression;
  } else if (ratio.high <= limit) {
    finding.verdict = ratio.high < 1 / limit ? Verdict::faster : Verdict::pass;
  }
  return finding;
}

Verdict overall(std::span<const Finding> findings) {
  Verdict worst = Verdict::pass;
  for (const Finding& finding : findings) worst = std::max(worst, finding.verdict);
  return worst;
}

}  // namespace creel::gate
