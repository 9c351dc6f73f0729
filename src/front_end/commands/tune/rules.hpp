#pragma once

#include <vector>

#include "commands/tune/rounds.hpp"
#include "commands/tune/standings.hpp"

namespace hopmark::tune {

// The candidate's value for all sizes.
record::Rule rule_of(const Candidate& candidate, std::optional<int> ranks);
bool covers(const record::Rule& rule, const Case& which);

// The fewest rules that take the gains of a tunable's racing candidates, and none of their losses.
Rules choose_rules(const Tunable& tunable, const std::vector<Candidate>& candidates,
                   const Goal& goal);

}  // namespace hopmark::tune
