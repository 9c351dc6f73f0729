#pragma once

#include <vector>

#include "campaign/options.hpp"
#include "launch/installation.hpp"

namespace hopmark {

// A run, checked as far as it can be without launching anything.
struct Preparation {
  std::vector<Selection> selections;
  std::vector<Setup> setups;
  std::size_t cases;                   // an estimate while the number of ranks is unknown
  std::vector<std::int64_t> probes{};  // for each launch to make after its cases
};

// Throws UserError.
Preparation prepare_run(const RunOptions& options, const Installation& installation);

}  // namespace hopmark
