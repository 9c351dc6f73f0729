#pragma once

#include <vector>

#include "launch/setup.hpp"
#include "results/results.hpp"

namespace hopmark {

// Throws UserError if a launch has loaded a library that nobody asked for, or if its variant turns
// out to be the same thing as one that `so_far` has launched.
void require_intended_library(const Setup& setup, const record::Launch& launch,
                              const Results& so_far);

}  // namespace hopmark
