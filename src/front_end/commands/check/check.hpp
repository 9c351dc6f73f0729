#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/check/limits.hpp"
#include "results/results.hpp"

namespace hopmark {

struct CheckOptions {
  double max_growth = 2;
  double threshold = 0.05;  // the share by which two intervals must lie apart
  std::vector<Limit> limits{};
};

struct Finding {
  std::string rule;
  std::size_t variant;
  std::size_t case_id;  // the case that is too slow
  std::optional<std::size_t> against;
  std::optional<double> ratio;  // its time over what the rule allows it
  std::string detail;           // what was measured, and what to do about it
  std::string group;            // equal for the findings of one rule on one curve

  [[nodiscard]] bool is_advice() const { return rule != "limit" && rule != "failure"; }
};

// How a rule fared.
struct RuleTally {
  std::string rule;
  std::string demand;
  std::string needs;  // what to measure so that it has something to judge
  std::size_t judged = 0;
  std::size_t broken = 0;
};

struct CheckOutcome {
  std::vector<Finding> findings;
  std::vector<RuleTally> rules;
  Words unclear;                     // limits that lie within a case's interval, or lack one
  std::size_t without_interval = 0;  // cases
  bool has_unjudged_limit = false;

  [[nodiscard]] bool has_judged() const;
  // The worst finding of each group, with the size of the group.
  [[nodiscard]] std::vector<std::pair<const Finding*, std::size_t>> worst_of_groups() const;
};

// Throws UserError for a limit that matches no case.
CheckOutcome check(const Results& results, const CheckOptions& options);

}  // namespace hopmark
