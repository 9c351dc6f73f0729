#pragma once

#include <vector>

#include "campaign/options.hpp"
#include "launch/installation.hpp"

namespace hopmark {

// Each holds memory, a step of the scheduler and contexts of the network card.
constexpr std::size_t most_launches_alive = 7;

// A run, checked as far as it can be without launching anything.
struct Preparation {
  std::vector<Selection> selections;
  std::vector<Setup> setups;
  std::size_t cases;                   // an estimate while the number of ranks is unknown
  std::vector<std::int64_t> probes{};  // for each launch to make after its cases
  std::size_t launches_that_fit = most_launches_alive;  // into the memory, as far as it is known
};

// Throws UserError.
Preparation prepare_run(const RunOptions& options, const Installation& installation);

}  // namespace hopmark
