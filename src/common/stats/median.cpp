#include "stats/median.hpp"

#include <algorithm>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <cmath>

#include "stats/distributions.hpp"

namespace hopmark {
namespace {

constexpr double tail = 0.025;

// Too few values for their extremes to hold the median with 95%: widen them by Student's t on
// the logarithms, which keeps the interval positive.
Interval widened_range(const std::vector<double>& sorted) {
  const auto count = static_cast<double>(sorted.size());
  std::vector<double> logs(sorted.size());
  std::transform(sorted.begin(), sorted.end(), logs.begin(), [](double x) { return std::log(x); });
  const double centre = mean(logs);
  const double half = t_quantile(count - 1, 1 - tail) * std::sqrt(variance(logs) / count);
  return {std::min(sorted.front(), std::exp(centre - half)),
          std::max(sorted.back(), std::exp(centre + half))};
}

}  // namespace

double mean(const std::vector<double>& values) { return boost::math::statistics::mean(values); }

double variance(const std::vector<double>& values) {
  return boost::math::statistics::sample_variance(values);
}

double median(std::vector<double> values) { return boost::math::statistics::median(values); }

std::optional<Interval> median_interval(std::vector<double> values) {
  if (values.size() < 2) return std::nullopt;
  std::sort(values.begin(), values.end());
  const std::optional<std::size_t> outside = fair_coin_quantile(values.size(), tail);
  if (!outside) return widened_range(values);
  return Interval{values[*outside], values[values.size() - 1 - *outside]};
}

}  // namespace hopmark
