#pragma once

#include <optional>

#include "launch/setup.hpp"

namespace hopmark {

// One setting in which a variant differs from the run's own options.
struct Override {
  enum class Kind { library, launcher, variable };

  Kind kind;
  std::string variable;
  std::string value;  // empty leaves a variable unset

  // As --vary names it: "mpi", "launcher" or "env.NAME".
  [[nodiscard]] std::string key() const;
};

// A variant is a named list of overrides. A run that varies nothing has one, with none.
struct VariantSpec {
  std::vector<Override> overrides{};
  std::optional<std::string> label{};  // the user's name for it

  // The overrides' values, without secrets.
  [[nodiscard]] std::optional<std::string> name() const;
  // Throws UserError where the options already set what is overridden.
  [[nodiscard]] LaunchOptions applied_to(LaunchOptions launch) const;
};

// From the words after --vary, and the list after --names. Both throw UserError.
std::vector<VariantSpec> parse_variation(const Words& words);
void name_variants(std::vector<VariantSpec>& variants, const std::string& names);

}  // namespace hopmark
