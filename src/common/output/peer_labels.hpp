#pragma once

#include <vector>
#include "output/layout.hpp"
#include "results/results.hpp"

namespace hopmark {

// Where a section has several peers, turns "8" into "8 (other socket)" in its grids. A peer whose
// distance differs between the variants keeps its number alone.
std::vector<Grid> with_distances(std::vector<Grid> grids, const Results& results,
                                 const record::Section& section);

}  // namespace hopmark
