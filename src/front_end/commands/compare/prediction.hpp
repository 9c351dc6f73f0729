#pragma once

#include <optional>
#include <string>
#include "commands/compare/comparison_set.hpp"
#include "output/data_table.hpp"
#include "output/terminal.hpp"

namespace hopmark {

// How the time in MPI of a profiled application would change.
struct Prediction {
  double ratio;
  std::optional<Interval> interval;
  Verdict verdict;
  double share_left_out;  // of that time, for which no case stands
  double share_waiting;   // that the cases' times do not account for
};

// None unless the results are of `run --like`, and some case has a ratio.
std::optional<Prediction> predict(const ComparisonSet& set, const Comparison& comparison);

// The figure, and then what it leaves out. Empty without a prediction.
Words prediction_in_words(const ComparisonSet& set, const Comparison& comparison);
DataList prediction_list(const ComparisonSet& set);

// What each case stands for. Prints nothing for another kind of run.
void print_weights(const Terminal& terminal, const Results& results);

}  // namespace hopmark
