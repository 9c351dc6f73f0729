#pragma once

#include <string>
#include <vector>

#include "base/environment.hpp"
#include "campaign/options.hpp"
#include "launch/known_variables.hpp"
#include "results/results.hpp"

namespace hopmark::tune {

// A variable of the library, and the values to try.
struct Tunable {
  std::string variable;
  Words values;
  std::string benchmark{};  // the one collective that it affects; empty for all benchmarks
  Variables needs{};        // without which it has no effect; an empty value unsets
  bool has_rules = false;   // its value can depend on the ranks and the size

  [[nodiscard]] bool affects(const Case& which) const {
    return benchmark.empty() || (which.benchmark == benchmark && which.has(axis::mode("blocking")));
  }
};

// The value with which Open MPI chooses a collective's algorithm itself.
inline const std::string own_choice = "ignore";

// The library as the search finds it.
struct Baseline {
  Setup setup;
  Results results;  // of one launch
  KnownVariables& known;

  // Empty if it is not set.
  [[nodiscard]] std::string setting(const std::string& variable) const;
  // The number of an enumerated value. For no value, that of the baseline.
  [[nodiscard]] std::optional<std::int64_t> number_of(const std::string& variable,
                                                      const std::string& value = "") const;
};

// From the words of --try, each NAME=A,B. Throws UserError.
std::vector<Tunable> parse_tries(const Words& words);

// What the library offers for the baseline's cases, with `tried` added or in its place.
std::vector<Tunable> find_tunables(const Baseline& baseline, const RunOptions& options,
                                   const std::vector<Tunable>& tried, bool only_tried);

// MPICH has no enumerations. It lists a variable's values in its description.
Words values_described(const std::string& description);

}  // namespace hopmark::tune
