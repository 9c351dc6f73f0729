#pragma once

#include <vector>

#include "launch/installation.hpp"
#include "run/options.hpp"

namespace hopmark {

// A run, checked as far as it can be without launching anything.
struct Preparation {
  std::vector<Selection> selections;
  std::vector<Setup> setups;
  std::size_t cases;  // an estimate while the number of ranks is unknown
};

// Throws UserError.
Preparation prepare_run(const RunOptions& options, const Installation& installation);

}  // namespace hopmark
