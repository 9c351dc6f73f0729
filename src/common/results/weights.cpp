#include "results/weights.hpp"

#include <algorithm>
#include "results/summary.hpp"

namespace hopmark {

std::vector<WeightedCase> weighted_cases(const Results& results) {
  std::vector<WeightedCase> found;
  if (results.like() == nullptr) return found;
  for (const record::Weight& weight : results.like()->weights) {
    const auto match = std::ranges::find_if(results.cases, [&](const Case& which) {
      const auto has = [&](const auto& setting) {
        return std::ranges::count(which.axes, setting) > 0;
      };
      return which.benchmark == weight.benchmark && std::ranges::all_of(weight.axes, has);
    });
    if (match == results.cases.end()) continue;
    const auto id = static_cast<std::size_t>(match - results.cases.begin());
    const auto known = std::ranges::find(found, id, &WeightedCase::id);
    WeightedCase& total =
        known != found.end() ? *known : found.emplace_back(WeightedCase{id, 0, 0});
    total.time_s += weight.time_s;
    total.repetitions += weight.repetitions;
  }
  return found;
}

double share_polling(const Results& results) {
  const auto& weights = results.like()->weights;
  const auto found = std::ranges::find(weights, polling, &record::Weight::benchmark);
  return found == weights.end() ? 0 : found->time_s / results.like()->header.time_s;
}

double share_left_out(const Results& results) {
  double share = 1;
  for (const WeightedCase& each : weighted_cases(results)) {
    if (has_time(results.variants[0].cases[each.id]))
      share -= each.time_s / results.like()->header.time_s;
  }
  return std::max(share, 0.0);
}

}  // namespace hopmark
