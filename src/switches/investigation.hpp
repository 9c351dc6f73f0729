#pragma once

#include "run/execute.hpp"

namespace hopmark {

// Searches the range of the options' sizes, then measures both sides of each suspect in fresh
// launches. The options' threshold is the smallest step. Throws UserError.
Execution investigate_switches(RunOptions options, const Installation& installation);

}  // namespace hopmark
