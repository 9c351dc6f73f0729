#pragma once

#include <vector>

#include "commands/tune/tunables.hpp"

// The candidates that a user names with --try. These throw UserError.
namespace hopmark::tune {

// Each word is NAME=A,B.
std::vector<Tunable> parse_tries(const Words& words);

// An algorithm comes back by its name, and only if it breaks no program.
Words checked_values(const Tunable& tried, const Baseline& baseline);

}  // namespace hopmark::tune
