#pragma once

#include <vector>

#include "commands/compare/comparison_set.hpp"
#include "commands/tune/standings.hpp"

namespace hopmark::tune {

using Rules = std::vector<record::Rule>;

// The candidate's value for all sizes.
record::Rule rule_of(const Candidate& candidate, std::optional<int> ranks);
bool covers(const record::Rule& rule, const Case& which);

// A size about that share of the way between two on a logarithmic scale, which suits every
// datatype. It is above `smaller`, and is `larger` where there is none between them.
std::int64_t size_between(std::int64_t smaller, std::int64_t larger, double share = 0.5);

// The fewest rules that take the gains of a tunable's racing candidates, and none of their losses.
Rules choose_rules(const Tunable& tunable, const std::vector<Candidate>& candidates,
                   const Goal& goal);

// What fresh launches say of some rules.
struct Review {
  bool is_proof;  // some case is faster, and none is slower or has failed
  Rules rules;    // without those that gain nothing, and narrowed to leave out those that lose
};
Review review(const Rules& rules, const ComparisonSet& set);

}  // namespace hopmark::tune
