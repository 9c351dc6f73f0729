#pragma once

#include <map>
#include <string>
#include <vector>

#include "catalog/plan.hpp"
#include "commands/tune/tunables.hpp"

namespace hopmark::tune {

// The logarithm of a candidate's time over the baseline's, and its standard error.
struct Estimate {
  double change;
  double error;
};

// One value of one tunable.
struct Candidate {
  const Tunable* tunable;
  record::Trial trial;      // its outcome is empty while it is in the race
  std::size_t variant = 0;  // in the latest race
  std::map<CaseId, Estimate> estimates{};

  [[nodiscard]] bool is_racing() const { return trial.outcome.empty(); }
};

// What counts as better.
struct Goal {
  std::map<CaseId, Case> cases;      // that are searched, and work with the baseline
  std::map<CaseId, double> weights;  // with a mean of 1
  double threshold;
  bool is_exact;  // one launch tells all

  // With `doubt` standard errors against it; a negative one gives it the benefit of the doubt.
  [[nodiscard]] bool is_gain(const Estimate& estimate, double doubt) const;
  [[nodiscard]] bool is_loss(const Estimate& estimate, double doubt) const;
  // The weighted sum of its changes; of its gains alone, where rules can avoid its losses.
  [[nodiscard]] double cost_of(const Candidate& candidate) const;
};

// The search's own figures only decide what is worth proving, so it takes few rounds.
constexpr std::size_t stages_of_a_race = 3;

// Renews the estimates of those that are racing.
void estimate(std::vector<Candidate>& candidates, const Results& results, std::size_t baseline,
              const Goal& goal);
// The stages count from 1, and each demands more.
void drop_losers(std::vector<Candidate>& candidates, const Goal& goal, std::size_t stage);

// Takes a value out if its variant has failed in the case. Wrong data outranks other failures.
void note_failure(record::Trial& trial, const Results& results, std::size_t variant, CaseId id);

}  // namespace hopmark::tune
