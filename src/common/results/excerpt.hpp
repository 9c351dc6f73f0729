#pragma once

#include <optional>
#include <vector>

#include "results/results.hpp"

namespace hopmark {

// Some variants and cases of a run, numbered anew in the order given, with all that refers to them.
// A variant may be given twice.
Results excerpt_of(const Results& whole, const std::vector<std::size_t>& variants,
                   const std::vector<std::size_t>& cases);

// The axis of `--vary set.AXIS`; empty for any other run.
std::string varied_axis(const Results& results);

// For such a run: the cases that differ from each other in nothing else, by value. A row that some
// value lacks is kept only if it has failed.
using RowOfCases = std::vector<std::optional<std::size_t>>;
std::vector<RowOfCases> rows_of_values(const Results& results);

// Turns those values into variants. Any other run comes back as it is.
Results with_values_as_variants(Results results);

}  // namespace hopmark
