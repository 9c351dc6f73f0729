#pragma once

#include <vector>

#include "catalog/plan.hpp"
#include "results/results.hpp"

// What a tuning measures. All of it is in one plan, of which each round takes a part.
namespace hopmark::tune {

// Throws UserError.
std::vector<Selection> selections_to_tune(Request request);

// A size about that share of the way between two on a logarithmic scale, which suits every
// datatype. It is above `smaller`, and is `larger` where there is none between them.
std::int64_t size_between(std::int64_t smaller, std::int64_t larger, double share = 0.5);

// How far a rule reaches past the smallest and the largest size that were searched: a factor of 2.
std::int64_t start_of_rules(std::int64_t smallest);
std::int64_t end_of_rules(std::int64_t largest);

// The selections of the plan: each of `searched` for the search, then each again for the proof, and
// then the common calls.
std::vector<Selection> with_proof_and_common_calls(const std::vector<Selection>& searched);

struct Cases {
  // `results` are of that plan.
  explicit Cases(const Results& results);

  std::vector<std::size_t> sections_of_search;
  std::vector<std::size_t> sections_of_proof;
  std::vector<CaseId> searched;
  std::vector<CaseId> within;  // those, and the sizes between them
  std::vector<CaseId> beyond;  // the sizes at which rules end
  // A setting for all benchmarks also reaches calls that were not tuned. Without a single-copy
  // mechanism, for one, Open MPI 4 is faster at large sizes, but cannot create a window.
  std::vector<CaseId> common_calls;
};

}  // namespace hopmark::tune
