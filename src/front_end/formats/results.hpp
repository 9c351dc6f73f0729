#pragma once

#include "formats/verdicts.hpp"
#include "results/results.hpp"

namespace hopmark {

// In any format, those for other tools included.
void print_run(const Terminal& terminal, Format format, const Results& results);

// With a failed test if the run is incomplete, and its caveats as remarks.
Verdicts verdicts_for(const std::string& command, const Results& results);
// A test that is named after a case, and after its variant's label unless that is empty.
Verdicts::Test test_of(const Case& which, const std::string& label);

}  // namespace hopmark
