#pragma once

#include <map>
#include <string>
#include <vector>

#include "catalog/plan.hpp"
#include "commands/tune/tunables.hpp"

namespace hopmark::tune {

// A case's time in one launch of the search.
struct Sample {
  double log_s;
  double line_s;  // NaN where the ranks share no memory
  std::size_t launch;
};
using Samples = std::map<CaseId, std::vector<Sample>>;

// The logarithm of a candidate's time over the baseline's, and its standard error.
struct Estimate {
  double change;
  double error;
};

// One value of one tunable.
struct Candidate {
  const Tunable* tunable;
  record::Trial trial;  // its outcome is empty while it is in the race
  Samples samples{};
  std::map<CaseId, Estimate> estimates{};

  [[nodiscard]] bool is_racing() const { return trial.outcome.empty(); }
};

// What counts as better.
struct Goal {
  std::vector<Case> cases;
  std::vector<double> weights;  // by case, with a mean of 1
  double threshold;
  bool is_exact;  // one launch tells all

  // With `doubt` standard errors against it; a negative one gives it the benefit of the doubt.
  [[nodiscard]] bool is_gain(const Estimate& estimate, double doubt) const;
  [[nodiscard]] bool is_loss(const Estimate& estimate, double doubt) const;
  // The weighted sum of its changes; of its gains alone, where rules can avoid its losses.
  [[nodiscard]] double cost_of(const Candidate& candidate) const;
};

// The search's own figures only decide what is worth proving, so it takes few rounds.
constexpr std::size_t rounds_of_a_race = 5;

// Renews the estimates of those that are racing, and drops the losers of this round, which counts
// from 1.
void judge_round(std::vector<Candidate>& candidates, const Samples& baseline, const Goal& goal,
                 std::size_t round);

}  // namespace hopmark::tune
