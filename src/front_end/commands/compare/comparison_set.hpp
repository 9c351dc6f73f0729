#pragma once

#include "commands/compare/comparison.hpp"

namespace hopmark {

// What `compare` finds, for itself, for `run --vary` and for `report`.
struct ComparisonSet {
  Results results;  // with the variants of both files, where there are two
  CompareOptions options;
  std::vector<Comparison> comparisons;
  Words labels;  // by variant
};

// Each further variant against the first.
ComparisonSet compare_variants(Results results, CompareOptions options);
// Each variant against the same one in `before`. `names` has one for each file. Throws UserError.
ComparisonSet compare_files(Results before, Results after, const Words& names,
                            CompareOptions options);

}  // namespace hopmark
