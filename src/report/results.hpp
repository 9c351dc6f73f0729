#pragma once

#include "analysis/results.hpp"
#include "report/data_table.hpp"
#include "report/output.hpp"

namespace hopmark {

// In any format. A table says what is doubtful about the run; the others leave that to notes.
void print_results(const Terminal& terminal, Format format, const Results& results);

void print_results_table(const Terminal& terminal, const Results& results);
DataList result_list(const Results& results);
// What JSON says of the run as a whole.
Json run_header(const Results& results);

// That the run was oversubscribed or disturbed, or is incomplete.
Words caveats(const Results& results);
void print_caveats(const Terminal& terminal, const Results& results);

}  // namespace hopmark
