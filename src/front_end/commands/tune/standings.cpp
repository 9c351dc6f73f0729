#include "commands/tune/standings.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "output/layout.hpp"
#include "results/change.hpp"
#include "results/summary.hpp"

namespace hopmark::tune {

namespace {

void drop_hopeless(Candidate& candidate, const Goal& goal, std::size_t stage) {
  constexpr std::array<double, stages_of_a_race> doubts{-0.5, 0, 1};
  constexpr double sure = 3;
  bool has_gain = false;
  for (const auto& [id, estimate] : candidate.estimates) {
    has_gain = has_gain || goal.is_gain(estimate, doubts.at(stage - 1));
    // One launch may have met a hiccup of the machine.
    if (!candidate.tunable->has_rules() && (stage > 1 || goal.is_exact) &&
        goal.is_loss(estimate, sure)) {
      candidate.trial.outcome = "slower";
      candidate.trial.detail = "in " + short_name(goal.cases.at(id));
    }
  }
  if (!has_gain) {
    candidate.trial = {candidate.trial.variable, candidate.trial.value, candidate.trial.launches,
                       "no gain"};
  }
}

// Of one tunable's candidates, the better half stays, and whichever leads in some case. So
// does the best that loses nowhere, since those before it may yet be ruled out.
void halve(std::vector<Candidate*> rivals, const Goal& goal) {
  // The library's own choice stays in any case, and takes no other's place.
  std::erase_if(rivals, [](const Candidate* each) { return is_own_choice(each->trial.value); });
  std::ranges::stable_sort(rivals, {}, [&](const Candidate* each) { return goal.cost_of(*each); });
  std::map<CaseId, const Candidate*> leaders;
  for (const Candidate* each : rivals) {
    for (const auto& [id, estimate] : each->estimates) {
      if (!each->tunable->has_rules() || !goal.is_gain(estimate, 2)) continue;
      const Candidate* leader = leaders.try_emplace(id, each).first->second;
      if (estimate.change + estimate.error < leader->estimates.at(id).change) leaders[id] = each;
    }
  }
  const auto safest = std::ranges::find_if(rivals, [&](const Candidate* each) {
    return each->tunable->has_rules() ||
           std::ranges::none_of(each->estimates,
                                [&](const auto& entry) { return goal.is_loss(entry.second, 1); });
  });
  for (Candidate* each : std::span(rivals).subspan((rivals.size() + 1) / 2)) {
    if (safest != rivals.end() && each == *safest) continue;
    const auto is_it = [&](const auto& entry) { return entry.second == each; };
    if (std::ranges::none_of(leaders, is_it)) each->trial.outcome = "beaten";
  }
}

}  // namespace

bool Goal::is_gain(const Estimate& estimate, double doubt) const {
  return estimate.change + std::min(doubt, 0.0) * estimate.error < std::log1p(-threshold) &&
         estimate.change + doubt * estimate.error < 0;
}

bool Goal::is_loss(const Estimate& estimate, double doubt) const {
  return estimate.change - doubt * estimate.error > std::log1p(threshold);
}

double Goal::cost_of(const Candidate& candidate) const {
  double cost = 0;
  for (const auto& [id, estimate] : candidate.estimates) {
    cost += weights.at(id) *
            (candidate.tunable->has_rules() ? std::min(0.0, estimate.change) : estimate.change);
  }
  return cost;
}

void estimate(std::vector<Candidate>& candidates, const Results& results, std::size_t baseline,
              const Goal& goal) {
  constexpr double beyond_one_standard_error = 0.32;
  for (Candidate& candidate : candidates) {
    if (!candidate.is_racing()) continue;
    const Standard standard{.risk = beyond_one_standard_error,
                            .states = states_to_match(results, baseline, candidate.variant)};
    for (const auto& [id, which] : goal.cases) {
      const Measurements& before = results.variants[baseline].cases[id];
      const Measurements& after = results.variants[candidate.variant].cases[id];
      if (!has_time(before) || !has_time(after)) continue;
      const Change change = change_between(results, before, after, standard);
      const double ratio = change.ratio.value();
      // A single pair does not tell its own error.
      candidate.estimates[id] = {std::log(ratio), change.interval
                                                      ? std::log(change.interval->high / ratio)
                                                      : goal.threshold};
    }
  }
}

void drop_losers(std::vector<Candidate>& candidates, const Goal& goal, std::size_t stage) {
  std::map<const Tunable*, std::vector<Candidate*>> rivals;
  for (Candidate& candidate : candidates) {
    if (!candidate.is_racing() || candidate.estimates.empty()) continue;
    drop_hopeless(candidate, goal, stage);
    if (candidate.is_racing()) rivals[candidate.tunable].push_back(&candidate);
  }
  for (const auto& [tunable, its] : rivals) halve(its, goal);
}

void note_failure(record::Trial& trial, const Results& results, std::size_t variant, CaseId id) {
  const auto& failure = results.variants[variant].cases[id].failure;
  if (!failure || (trial.detail && failure->status != Status::wrong)) return;
  trial.outcome = to_string(failure->status);
  trial.detail = short_name(results.cases[id]) + ": " + failure->detail;
}

}  // namespace hopmark::tune
