#pragma once

#include "output/data_table.hpp"
#include "output/sections.hpp"
#include "output/terminal.hpp"
#include "results/results.hpp"

namespace hopmark {

// In any format. A table says what is doubtful about the run; the others leave that to notes.
void print_results(const Terminal& terminal, Format format, const Results& results);

void print_results_table(const Terminal& terminal, const Results& results);
// What stands above its tables, and what stands below them.
void print_origin(const Terminal& terminal, const Results& results);
void print_problems(const Terminal& terminal, const Results& results);
// The cases that failed or are doubtful, joined where the reason is the same.
std::vector<Remark> failure_remarks(const Results& results, const Variant& variant,
                                    const std::string& suffix);
DataList result_list(const Results& results);
// For CSV, adds to each row when and on what it was measured, so that files can be concatenated.
DataList with_origin(DataList list, Format format, const Results& results);
// What JSON says of the run as a whole.
Json run_header(const Results& results);

// That the run was oversubscribed or disturbed, or is incomplete.
Words caveats(const Results& results);
void print_caveats(const Terminal& terminal, const Results& results);

}  // namespace hopmark
