#pragma once

#include "commands/check/check.hpp"
#include "output/terminal.hpp"

namespace hopmark {

void print_check(const Terminal& terminal, Format format, const Results& results,
                 const CheckOutcome& outcome);

}  // namespace hopmark
