#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/check/limits.hpp"
#include "formats/gate.hpp"
#include "results/results.hpp"
#include "results/summary.hpp"

namespace hopmark {

struct CheckOptions {
  double max_growth = 2;
  double threshold = 0.05;  // the share by which two intervals must lie apart
  std::vector<Limit> limits{};
  bool is_plain = false;  // figures are judged without intervals, and the threshold widens a limit
  Unclear unclear = Unclear::by_figure;
};

// Where the case's time on an idle machine lies; none for a single launch, unless that is enough.
std::optional<Interval> interval_to_judge(const Measurements& measurements, const Summary& summary,
                                          const CheckOptions& options);

// One limit on one case.
struct Requirement {
  enum class Outcome { pass, fail, unclear };

  std::string limit;
  std::size_t variant;
  std::size_t case_id;
  std::optional<double> measured{};
  Outcome outcome = Outcome::unclear;
  std::string doubt{};  // why it is unclear
  bool blocks_gate = false;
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
  std::size_t without_interval = 0;  // cases
  bool has_unjudged_limit = false;
  std::vector<Requirement> requirements;

  // A sentence for each unclear requirement.
  [[nodiscard]] Words unclear() const;
  [[nodiscard]] bool is_blocked() const;
  [[nodiscard]] bool has_judged() const;
  // The worst finding of each group, with the size of the group.
  [[nodiscard]] std::vector<std::pair<const Finding*, std::size_t>> worst_of_groups() const;
};

// Throws UserError for a limit that matches no case.
CheckOutcome check(const Results& results, const CheckOptions& options);

}  // namespace hopmark
