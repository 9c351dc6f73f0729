#pragma once

#include <optional>

#include "catalog/selection.hpp"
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

// The values of an axis need no launches of their own, so they are cases of one variant.
struct VariedAxis {
  std::string name;  // empty for none
  Words values;      // as cases have them, the baseline first
  std::optional<Words> labels{};
};

// From the words after --vary, and the list after --names. All throw UserError.
[[nodiscard]] bool varies_axis(const Words& words);
std::vector<VariantSpec> parse_variation(const Words& words);
VariedAxis parse_varied_axis(const Words& words);
Words parse_names(const std::string& names, std::size_t values);

// Has the request select all values of the axis, and only benchmarks that have them. Throws
// UserError.
void select_values(VariedAxis& axis, Request& request);

}  // namespace hopmark
