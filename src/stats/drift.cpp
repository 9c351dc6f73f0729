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
  std::optional<Interval> interval = median_interval(values);
  const double centre = median(values);
  // Thirds show slow drift; with sixths too, a chance agreement of thirds does no harm.
  for (const std::ptrdiff_t stretches : {3, 6}) {
    if (std::ssize(values) < 2 * stretches) break;
    const double factor = std::exp(half_width_by_stretches(values, stretches));
    interval = Interval{std::min(interval.value().low, centre / factor),
                        std::max(interval.value().high, centre * factor)};
  }
  return interval;
}

}  // namespace hopmark
