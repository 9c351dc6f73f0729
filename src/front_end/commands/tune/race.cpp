#include "commands/tune/race.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/clock.hpp"
#include "launch/interrupt.hpp"
#include "results/summary.hpp"

namespace hopmark::tune {

namespace {

// Of the budget. The rest is for the proof, but every candidate should have had its first launch.
constexpr double share_for_search = 0.5;
constexpr double share_for_first_round = 0.7;

// `adopted`, and the candidate's value for all its cases.
Rules with_candidate(Rules adopted, const Candidate& candidate, const Goal& goal) {
  const Tunable& tunable = *candidate.tunable;
  std::set<std::optional<int>> rank_counts;
  for (const auto& [id, which] : goal.cases) {
    if (tunable.affects(which)) rank_counts.insert(tunable.ranks_of_rule(which));
  }
  for (const std::optional<int>& ranks : rank_counts) adopted.push_back(rule_of(candidate, ranks));
  return adopted;
}

}  // namespace

Race::Race(Rounds& rounds, const Goal& goal, std::vector<CaseId> common_calls,
           const Timetable& timetable)
    : rounds_(rounds), goal_(goal), common_calls_(std::move(common_calls)), timetable_(timetable) {}

void Race::run(std::vector<Candidate>& candidates, const Rules& adopted) {
  if (std::ranges::none_of(candidates, &Candidate::is_racing)) return;
  const std::size_t baseline = adopted.empty() ? 0 : rounds_.add_variant(adopted, "adopted so far");
  for (Candidate& candidate : candidates) {
    if (!candidate.is_racing()) continue;
    candidate.estimates.clear();
    candidate.variant = rounds_.add_variant(with_candidate(adopted, candidate, goal_),
                                            "a value of " + candidate.trial.variable);
  }
  bool goes_on = true;
  // Those that race again have passed the first stage.
  for (std::size_t round = 1, stage = adopted.empty() ? 0 : 1; goes_on; ++round) {
    const std::size_t first_launch = rounds_.results().launches.size();
    const bool is_whole = rounds_.measure(round_of(candidates, baseline, round));
    take_stock(candidates, first_launch);
    estimate(candidates, rounds_.results(), baseline, goal_);
    // Two launches that did not take turns may differ by more than any candidate gains.
    if (is_whole && (goal_.is_exact || have_taken_turns(rounds_.results()) || round > 2))
      drop_losers(candidates, goal_, ++stage);
    goes_on = is_whole && !goal_.is_exact && stage < stages_of_a_race &&
              std::ranges::any_of(candidates, &Candidate::is_racing);
  }
  for (Candidate& candidate : candidates) {
    if (candidate.is_racing() && candidate.estimates.empty())
      candidate.trial.outcome = candidate.trial.launches > 0 ? "unproven" : "not tried";
  }
}

Round Race::round_of(const std::vector<Candidate>& candidates, std::size_t baseline,
                     std::size_t number) const {
  Round round{
      fmt::format("round {}, {} of {} candidates left", number,
                  std::ranges::count_if(candidates, &Candidate::is_racing), candidates.size()),
      baseline,
      {},
      timetable_.at_share(number == 1 ? share_for_first_round : share_for_search),
      true};
  for (const Candidate& candidate : candidates) {
    if (!candidate.is_racing()) continue;
    std::set<CaseId>& cases = round.cases[candidate.variant];
    for (const auto& [id, which] : goal_.cases) {
      if (candidate.tunable->affects(which)) cases.insert(id);
    }
    if (number == 1 && candidate.tunable->benchmark.empty())
      cases.insert(common_calls_.begin(), common_calls_.end());
    // A simulated baseline has had its one launch.
    if (!goal_.is_exact || baseline > 0) round.cases[baseline].insert(cases.begin(), cases.end());
  }
  return round;
}

// Counts the candidates' new launches, and takes out those that have failed.
void Race::take_stock(std::vector<Candidate>& candidates, std::size_t first_launch) const {
  const Results& results = rounds_.results();
  for (Candidate& candidate : candidates) {
    if (!candidate.is_racing()) continue;
    const auto is_its = [&](const record::Launch& launch) {
      return results.setups[launch.setup].variant == candidate.variant;
    };
    candidate.trial.launches += static_cast<std::size_t>(
        std::ranges::count_if(std::span(results.launches).subspan(first_launch), is_its));
    for (CaseId id = 0; id < results.cases.size(); ++id)
      note_failure(candidate.trial, results, candidate.variant, id);
  }
}

bool Race::has_time() const {
  constexpr double share_for_a_race = 0.1;
  return !is_interrupted() &&
         steady_seconds() < timetable_.at_share(share_for_search - share_for_a_race);
}

}  // namespace hopmark::tune
