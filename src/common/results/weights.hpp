#pragma once

#include <optional>
#include <vector>
#include "results/results.hpp"

namespace hopmark {

// A case of `run --like`, and what it stands for.
struct WeightedCase {
  std::size_t id;
  double time_s;  // in the profile
  double repetitions;
};

// The costliest first; none for another kind of run.
std::vector<WeightedCase> weighted_cases(const Results& results);

// In place of a benchmark's name: the weight of the tests and probes, which has no case.
constexpr auto polling = "polling";
double share_polling(const Results& results);

// The share of the profile's time for which no case has a time in the first variant.
double share_left_out(const Results& results);

}  // namespace hopmark
