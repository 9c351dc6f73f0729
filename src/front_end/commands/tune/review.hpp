#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "commands/tune/rules.hpp"
#include "results/change.hpp"

namespace hopmark::tune {

// What fresh launches with some rules have shown, by case.
struct Evidence {
  std::vector<Case> cases;
  double threshold;
  std::map<CaseId, Change> in_all;  // against the baseline
  // By variable: against the same rules without that variable's.
  std::map<std::string, std::map<CaseId, Change>> own;
};

struct Review {
  // Without those that gain nothing by themselves, and narrowed to leave out the cases that lose.
  Rules rules;
  // All rules as they were, each with its own gain, if each has shown one and nothing loses.
  Rules proven;
  std::set<CaseId> open;                // may yet be slower, or show a gain that a rule still lacks
  std::set<std::string> with_own_gain;  // the variables whose rules all have one
};

// Where it `is_last`, what only looks like a gain is none, and what looks like a loss is one.
Review review(const Rules& rules, const Evidence& evidence, bool is_last);

// Whether its interval rules out that the case is slower by the threshold.
bool cannot_be_slower(const Change& change, double threshold);

}  // namespace hopmark::tune
