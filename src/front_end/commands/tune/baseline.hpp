#pragma once

#include <optional>
#include <string>

#include "launch/known_variables.hpp"
#include "launch/setup.hpp"
#include "results/results.hpp"

namespace hopmark::tune {

// The library as the search finds it.
struct Baseline {
  Setup setup;
  Results results;  // of one launch
  KnownVariables& known;

  [[nodiscard]] Dialect dialect() const { return setup.worker.dialect; }
  [[nodiscard]] bool lists(const std::string& variable) const {
    return known.is_listed(setup.worker.library, variable);
  }
  [[nodiscard]] std::string usual_spelling(const std::string& variable) const;
  // From the environment, or else from the library's own files or defaults. Empty if unknown.
  [[nodiscard]] std::string setting(const std::string& variable) const;
  // The number of a value, which may be enumerated. For no value, that of the baseline.
  [[nodiscard]] std::optional<std::int64_t> number_of(const std::string& variable,
                                                      const std::string& value = "") const;
  // Whether the variable has this value, in any spelling.
  [[nodiscard]] bool has(const std::string& variable, const std::string& value) const;
  // The name of an enumerated value. Any other value comes back as it is.
  [[nodiscard]] std::string name_of(const std::string& variable, const std::string& value) const;

  // Whether Open MPI heeds forced algorithms and a rules file.
  [[nodiscard]] bool has_dynamic_rules() const;
  // The algorithm that a variable forces; empty if the choice is left to the library or to a file.
  [[nodiscard]] std::string forced_algorithm(const std::string& collective) const;
};

// Whether some case of the first variant sends messages that way.
bool has_case_within_hosts(const Results& results);
bool has_case_between_hosts(const Results& results);

}  // namespace hopmark::tune
