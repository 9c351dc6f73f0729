#pragma once

#include <vector>
#include "campaign/options.hpp"
#include "results/results.hpp"

namespace hopmark {

// The few cases that stand for 90% of a profile's time, as far as benchmarks can, the costliest
// first. `ranks` are those of the run.
std::vector<record::Weight> cases_like(const ProfileResults& profile, int ranks);

// Has the run measure those of `options.profile`. Throws UserError.
void measure_like_profile(RunOptions& options);

}  // namespace hopmark
