#pragma once

#include <vector>

#include "commands/compare/comparison.hpp"
#include "output/data_table.hpp"
#include "output/terminal.hpp"

namespace hopmark {

// Comparisons, with all that is needed to print them.
struct ComparisonSet {
  const Results& results;
  CompareOptions options;
  std::vector<Comparison> comparisons;
  Words labels;  // by variant
};

ComparisonSet compare_variants(const Results& results, const CompareOptions& options);

// In any format. JSON can hold the results too.
void print_comparison(const Terminal& terminal, Format format, const ComparisonSet& set,
                      bool with_results = false);

void print_comparison_table(const Terminal& terminal, const ComparisonSet& set);
DataList comparison_list(const ComparisonSet& set);

Words method_warnings(const ComparisonSet& set);
// How to get a verdict where single launches give none; empty if that is not the trouble.
std::string advice_on_single_launches(const ComparisonSet& set);

}  // namespace hopmark
