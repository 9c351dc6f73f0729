#pragma once

#include "commands/check/check.hpp"
#include "commands/report/collection.hpp"
#include "protocol/json.hpp"

namespace hopmark {

// What a reader should know first, the gravest at the top. `checked` is of the merged results.
Json conclusions_of(const Collection& collection, const CheckOutcome& checked);

// The cases without a time, and the broken rules, with like ones joined.
Json failures_of(const Collection& collection);
Json findings_of(const Collection& collection, const CheckOutcome& checked);

Json provenance_of(const Collection& collection);

}  // namespace hopmark
