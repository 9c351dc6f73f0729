#pragma once

#include <optional>
#include <vector>

namespace hopmark {

struct Interval {
  double low;
  double high;
};

// All need at least one value.
double mean(const std::vector<double>& values);
double median(std::vector<double> values);
// Of a sample; needs two.
double variance(const std::vector<double>& values);

// A 95% interval for the median of the distribution that positive, independent `values` come
// from; none for a single value. From six values on it assumes nothing of that distribution.
std::optional<Interval> median_interval(std::vector<double> values);

}  // namespace hopmark
