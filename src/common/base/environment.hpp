#pragma once

#include <map>
#include <string>

#include "base/text.hpp"

namespace hopmark {

using Variables = std::map<std::string, std::string>;

bool is_variable_name(std::string_view name);

Variables own_environment();

// From words of the form NAME=VALUE. Throws UserError.
Variables parse_variables(const Words& assignments);
Words as_assignments(const Variables& variables);

// Those that communication libraries read, which are worth recording.
Variables tuning_variables(Variables variables);

}  // namespace hopmark
