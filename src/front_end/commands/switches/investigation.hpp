#pragma once

#include "campaign/execute.hpp"

namespace hopmark {

// Searches the range of the options' sizes, then measures both sides of each suspect in fresh
// launches. Throws UserError.
Execution investigate_switches(RunOptions options, double least_step,
                               const Installation& installation);

}  // namespace hopmark
