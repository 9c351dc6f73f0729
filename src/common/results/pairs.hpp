#pragma once

#include <vector>

#include "results/summary.hpp"

namespace hopmark {

// Two launches that were meant to be compared, or two cases in one launch. It is the unit of the
// statistics, since a launch keeps its own memory layout through all its visits.
struct Pair {
  LaunchTime before;
  LaunchTime after;
  double overall_ratio;
  double typical_ratio;  // of two neighbouring visits; the same unless those took turns
  bool took_turns;
};

// In the order of their rounds.
std::vector<Pair> pairs_of(const Results& results, const Measurements& before,
                           const Measurements& after);

}  // namespace hopmark
