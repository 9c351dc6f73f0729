#pragma once

#include <vector>

#include "commands/compare/comparison_set.hpp"
#include "formats/verdicts.hpp"
#include "output/data_table.hpp"
#include "output/layout.hpp"
#include "output/terminal.hpp"

namespace hopmark {

// "1.25", and "1.20 - 1.31".
std::string ratio_text(double ratio);
std::string interval_text(const Interval& interval);

// The verdict in one sentence, and the curves that got slower or faster, the most changed first.
std::string conclusion(const ComparisonSet& set, const Comparison& comparison);
std::vector<SizeRanges> changed_curves(const ComparisonSet& set, const Comparison& comparison,
                                       Verdict verdict);

// In any format. JSON can hold the results too.
void print_comparison(const Terminal& terminal, Format format, const ComparisonSet& set,
                      bool with_results = false);

void print_comparison_table(const Terminal& terminal, const ComparisonSet& set);
DataList comparison_list(const ComparisonSet& set);
Verdicts verdicts_of(const ComparisonSet& set);

Words method_warnings(const ComparisonSet& set);
// How to get a verdict where single launches give none; empty if that is not the trouble.
std::string advice_on_single_launches(const ComparisonSet& set);

}  // namespace hopmark
