#pragma once

#include <vector>

#include "analysis/comparison.hpp"
#include "report/data_table.hpp"
#include "report/output.hpp"

namespace hopmark {

// Comparisons, with all that is needed to print them.
struct Findings {
  const Results& results;
  CompareOptions options;
  std::vector<Comparison> comparisons;
  Words labels;  // by variant
};

Findings findings_of_variants(const Results& results, const CompareOptions& options);

// In any format. JSON can hold the results too.
void print_comparison(const Terminal& terminal, Format format, const Findings& findings,
                      bool with_results = false);

void print_comparison_table(const Terminal& terminal, const Findings& findings);
DataList comparison_list(const Findings& findings);

Words method_warnings(const Findings& findings);
// How to get a verdict where single launches give none; empty if that is not the trouble.
std::string advice_on_single_launches(const Findings& findings);

}  // namespace hopmark
