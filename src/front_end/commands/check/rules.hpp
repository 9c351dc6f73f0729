#pragma once

#include "commands/check/check.hpp"

namespace hopmark {

// The rules by which one case of a library must not be slower than another.
void apply_consistency_rules(const Results& results, const CheckOptions& options,
                             CheckOutcome& outcome);

}  // namespace hopmark
