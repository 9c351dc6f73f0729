#include "stats/difference.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "stats/distributions.hpp"
#include "stats/median.hpp"

namespace hopmark {
namespace {

struct TrimmedMean {
  double centre;
  double squared_error;
  double degrees_of_freedom;
};

// Leaves out a fifth at each end; its error is Yuen's, from the winsorized variance. Fewer than
// eight values are kept whole, since too few degrees of freedom would be left.
TrimmedMean trimmed_mean(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  const std::ptrdiff_t cut = values.size() < 8 ? 0 : std::ssize(values) / 5;
  const std::vector<double> kept(values.begin() + cut, values.end() - cut);
  if (kept.size() < 2) return {kept.front(), 0, 0};
  for (double& value : values) value = std::clamp(value, kept.front(), kept.back());
  const auto count = static_cast<double>(kept.size());
  const double squares = variance(values) * static_cast<double>(values.size() - 1);
  return {mean(kept), squares / (count * (count - 1)), count - 1};
}

// What drift adds to the squared error of a set, judged by the spread of its launches: about five
// neighbours count as one launch, and a tenth of their variance never averages out.
double drift_variance(const TrimmedMean& set, std::size_t launches) {
  return set.squared_error * (4 + 0.1 * static_cast<double>(launches));
}

struct Look {
  std::size_t pairs;
  double number = 1;
};

Look next_look(std::size_t pairs, std::size_t first) {
  Look look{first};
  while (look.pairs < pairs) look = {look.pairs + look.pairs / 2, look.number + 1};
  return look;
}

}  // namespace

double midmean(std::vector<double> values) {
  std::ranges::sort(values);
  const std::ptrdiff_t cut = (std::ssize(values) + 1) / 4;
  return mean({values.begin() + cut, values.end() - cut});
}

Difference paired_difference(const std::vector<double>& base, const std::vector<double>& changes,
                             double risk) {
  const TrimmedMean change = trimmed_mean(changes);
  Difference difference{trimmed_mean(base).centre, change.centre, std::nullopt};
  if (change.degrees_of_freedom > 0) {
    difference.half_width =
        t_quantile(change.degrees_of_freedom, 1 - risk / 2) * std::sqrt(change.squared_error);
  }
  return difference;
}

Difference unpaired_difference(const std::vector<double>& base, const std::vector<double>& other,
                               double risk) {
  const TrimmedMean a = trimmed_mean(base);
  const TrimmedMean b = trimmed_mean(other);
  Difference difference{a.centre, b.centre - a.centre, std::nullopt};
  if (a.degrees_of_freedom == 0 || b.degrees_of_freedom == 0) return difference;

  const double squared_error = a.squared_error + b.squared_error;
  if (squared_error < 1e-30) return {difference.base, difference.change, 0};
  const double welch_degrees =
      std::pow(squared_error, 2) / (std::pow(a.squared_error, 2) / a.degrees_of_freedom +
                                    std::pow(b.squared_error, 2) / b.degrees_of_freedom);
  const double drift = drift_variance(a, base.size()) + drift_variance(b, other.size());
  constexpr double as_if_normal = 1000;
  difference.half_width = std::hypot(
      t_quantile(std::max(1.0, std::round(welch_degrees)), 1 - risk / 2) * std::sqrt(squared_error),
      t_quantile(as_if_normal, 1 - risk / 2) * std::sqrt(drift));
  return difference;
}

bool is_look(std::size_t pairs, std::size_t first) {
  return next_look(pairs, first).pairs == pairs;
}

double share_of_risk(std::size_t pairs, std::size_t first) {
  const double number = next_look(pairs, first).number;
  return 6 / (number + 5) / (is_look(pairs, first) ? number + 6 : 1);
}

}  // namespace hopmark
