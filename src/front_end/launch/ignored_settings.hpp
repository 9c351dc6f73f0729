#pragma once

#include "launch/known_variables.hpp"
#include "launch/setup.hpp"

// Libraries take some settings with at most a warning, and then measure as if they were not there.
namespace hopmark {

// Throws UserError for such a setting, whether it comes from --env, the launcher's options or the
// environment.
void refuse_ignored_settings(const Setup& setup, KnownVariables& known);

// The number that the library makes of a variable's value, where it has an enumeration.
std::optional<std::int64_t> enumerated_value(const KnownVariables::Enumeration& values,
                                             const std::string& text);

}  // namespace hopmark
