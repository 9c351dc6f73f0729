#pragma once

#include "check/check.hpp"
#include "report/output.hpp"

namespace hopmark {

void print_check(const Terminal& terminal, Format format, const Results& results,
                 const CheckOutcome& outcome);

}  // namespace hopmark
