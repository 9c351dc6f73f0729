#pragma once

#include "commands/check/check.hpp"
#include "commands/report/collection.hpp"

namespace hopmark {

// One entry of a list on the page.
struct Statement {
  enum class Level { finding, doubt, fine, fact, advice };
  // Some cases, which the page links to their plot.
  struct Place {
    std::string text;
    CaseId example;
  };

  Level level;
  std::string text;
  std::vector<Place> places{};
  std::string section{};  // of the page, with the details
  std::string tag{};      // in place of the level's name
};

// What a reader should know first, the gravest at the top. `checked` is of the merged results.
std::vector<Statement> conclusions_of(const Collection& collection, const CheckOutcome& checked);

// The cases that failed, or else those that are unsupported or doubtful.
std::vector<Statement> failures_of(const Collection& collection, bool are_findings);
// The user's limits that are broken, or else the rules, which are advice to programmers.
std::vector<Statement> broken_rules_of(const Collection& collection, const CheckOutcome& checked,
                                       bool limits);

}  // namespace hopmark
