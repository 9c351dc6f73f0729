#pragma once

#include <filesystem>
#include <string>

#include "base/environment.hpp"

// Variables as a shell script and as Open MPI's file of parameters. An empty value unsets.
namespace hopmark::tune {

std::string as_comment(const std::string& text);
std::string script_of(const Variables& variables);
// Empty if none is Open MPI's.
std::string parameters_of(const Variables& variables);

// What a script from `script_of` sets, without running it. Throws UserError.
Variables set_by(const std::filesystem::path& script);
// The values that a shell has for these variables after reading the script. Throws UserError.
Variables sourced(const std::filesystem::path& script, Variables variables);

}  // namespace hopmark::tune
