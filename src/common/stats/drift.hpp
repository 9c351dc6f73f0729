#pragma once

#include <optional>
#include <vector>

#include "stats/median.hpp"

namespace hopmark {

// A 95% interval for the long-run median of positive `values`, in the order of their measuring.
// Neighbouring launches resemble each other, so it is as wide as `median_interval` and as the
// disagreement between stretches of the run demand.
std::optional<Interval> drifting_median_interval(const std::vector<double>& values);

}  // namespace hopmark
