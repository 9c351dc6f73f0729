#include "stats/median.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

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

double mean(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double variance(const std::vector<double>& values) {
  const double centre = mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  return squares / static_cast<double>(values.size() - 1);
}

double median(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  if (values.size() % 2 == 1) return *middle;
  return (*std::max_element(values.begin(), middle) + *middle) / 2;
}

std::optional<Interval> median_interval(std::vector<double> values) {
  if (values.size() < 2) return std::nullopt;
  std::sort(values.begin(), values.end());
  const std::optional<std::size_t> outside = fair_coin_quantile(values.size(), tail);
  if (!outside) return widened_range(values);
  return Interval{values[*outside], values[values.size() - 1 - *outside]};
}

}  // namespace hopmark
