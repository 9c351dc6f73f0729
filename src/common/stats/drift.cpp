#include "stats/drift.hpp"

#include <algorithm>
#include <cmath>

#include "stats/distributions.hpp"

namespace hopmark {
namespace {

// Student's half-width for the logarithms of the medians of equal stretches.
double half_width_by_stretches(const std::vector<double>& values, std::ptrdiff_t stretches) {
  std::vector<double> logs;
  for (std::ptrdiff_t i = 0; i < stretches; ++i) {
    logs.push_back(std::log(median({values.begin() + std::ssize(values) * i / stretches,
                                    values.begin() + std::ssize(values) * (i + 1) / stretches})));
  }
  const auto count = static_cast<double>(stretches);
  return t_quantile(count - 1, 0.975) * std::sqrt(variance(logs) / count);
}

}  // namespace

std::optional<Interval> drifting_median_interval(const std::vector<double>& values) {
  const std::optional<Interval> independent = median_interval(values);
  if (!independent) return std::nullopt;
  // Thirds show slow drift; with sixths too, a chance agreement of thirds does no harm.
  double half_width = 0;
  for (const std::ptrdiff_t stretches : {3, 6}) {
    if (std::ssize(values) < 2 * stretches) break;
    half_width = std::max(half_width, half_width_by_stretches(values, stretches));
  }
  // After a jump between two states, Student's t reaches far past any time that was ever seen.
  constexpr double past_extremes = 1.1;
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  const double centre = median(values);
  return Interval{
      std::min(independent->low, std::max(centre / std::exp(half_width), *least / past_extremes)),
      std::max(independent->high, std::min(centre * std::exp(half_width), *most * past_extremes))};
}

}  // namespace hopmark
