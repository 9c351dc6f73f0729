#pragma once

#include <string>
#include <vector>

#include "base/environment.hpp"
#include "campaign/options.hpp"
#include "commands/tune/algorithms.hpp"
#include "commands/tune/baseline.hpp"

namespace hopmark::tune {

// A variable of the library, and the values to try.
struct Tunable {
  std::string variable;
  Words values;
  std::string benchmark{};  // the one collective that it affects; empty for all benchmarks
  Variables needs{};        // without which it has no effect
  Reach reach = Reach::everywhere;

  // Whether its value goes into a file of rules.
  [[nodiscard]] bool has_rules() const { return reach != Reach::everywhere; }
  [[nodiscard]] std::optional<int> ranks_of_rule(const Case& which) const {
    return has_rules() ? std::optional(static_cast<int>(group_size(which))) : std::nullopt;
  }
  [[nodiscard]] bool affects(const Case& which) const {
    return benchmark.empty() || (which.benchmark == benchmark && which.has(axis::mode("blocking")));
  }
};

// What the library offers for the baseline's cases, with `tried` added or in its place. Throws
// UserError.
std::vector<Tunable> find_tunables(const Baseline& baseline, const RunOptions& options,
                                   const std::vector<Tunable>& tried, bool only_tried);

// The values of UCX_RNDV_THRESH that change only the paths that are measured. `current` has a value
// for each, as "intra:auto,inter:8K", or one for both.
Words limits_by_path(const Words& limits, const std::string& current, bool within, bool between);

// MPICH has no enumerations. It lists a variable's values in its description.
Words values_described(const std::string& description);

}  // namespace hopmark::tune
