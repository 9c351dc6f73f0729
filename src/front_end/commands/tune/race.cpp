#include "commands/tune/race.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <set>

#include "base/clock.hpp"
#include "base/error.hpp"
#include "launch/interrupt.hpp"

namespace hopmark::tune {

namespace {

// Of the budget. The rest is for the proof, but every candidate should have had its first launch.
constexpr double share_for_search = 0.5;
constexpr double share_for_first_round = 0.7;
constexpr std::size_t candidates_between_baselines = 6;

// `adopted`, and the candidate's value for all its cases.
Rules with_candidate(Rules adopted, const Candidate& candidate, const Goal& goal) {
  const Tunable& tunable = *candidate.tunable;
  std::set<std::optional<int>> rank_counts;
  for (const Case& which : goal.cases) {
    if (tunable.affects(which)) rank_counts.insert(tunable.ranks_of_rule(which));
  }
  for (const std::optional<int>& ranks : rank_counts) adopted.push_back(rule_of(candidate, ranks));
  return adopted;
}

}  // namespace

Race::Race(Launcher& launcher, std::vector<CaseId> cases, const Goal& goal,
           const Timetable& timetable, Progress& progress, std::uint64_t seed)
    : launcher_(launcher),
      cases_(std::move(cases)),
      goal_(goal),
      timetable_(timetable),
      progress_(progress),
      random_(seed) {}

void Race::run(std::vector<Candidate>& candidates, const Rules& adopted) {
  reference_.clear();
  for (Candidate& candidate : candidates) {
    if (candidate.is_racing()) candidate.samples.clear();
  }
  for (std::size_t round = 1; round <= (goal_.is_exact ? 1 : rounds_of_a_race); ++round) {
    stop_at_ = timetable_.at_share(round == 1 ? share_for_first_round : share_for_search);
    const bool is_whole = run_round(candidates, adopted, round);
    // Of a round that was cut short, only the estimates count.
    judge_round(candidates, reference_, goal_,
                is_whole ? round : std::max<std::size_t>(1, round - 1));
    if (!is_whole) break;
    launcher_.end_round();
  }
  for (Candidate& candidate : candidates) {
    if (candidate.is_racing() && candidate.samples.empty())
      candidate.trial.outcome = candidate.trial.launches > 0 ? "unproven" : "not tried";
  }
}

bool Race::run_round(std::vector<Candidate>& candidates, const Rules& adopted, std::size_t round) {
  std::vector<Candidate*> racing;
  for (Candidate& candidate : candidates) {
    if (candidate.is_racing()) racing.push_back(&candidate);
  }
  std::shuffle(racing.begin(), racing.end(), random_);
  const std::vector<CaseId> all_cases = cases_of(racing);
  const auto launch_baseline = [&] {
    if (const auto failure = launch(adopted, all_cases, reference_); failure && reference_.empty())
      throw UserError("the baseline had worked, and then failed: " + failure->detail);
  };
  for (std::size_t turn = 0; turn < racing.size(); ++turn) {
    if (must_stop()) return false;
    if (progress_.is_due()) {
      progress_.show((steady_seconds() - timetable_.started_at) / timetable_.budget_s,
                     fmt::format("round {}, {} of {} candidates left: {}", round, racing.size(),
                                 candidates.size(), racing[turn]->trial.variable));
    }
    if (turn == 0 || (turn % candidates_between_baselines == 0 && !goal_.is_exact))
      launch_baseline();
    record::Trial& trial = racing[turn]->trial;
    const auto failure = launch(with_candidate(adopted, *racing[turn], goal_),
                                cases_of({racing[turn]}), racing[turn]->samples);
    if (failure)
      std::tie(trial.outcome, trial.detail) = std::tie(failure->outcome, failure->detail);
    if (failure || !must_stop()) ++trial.launches;
  }
  // The first verdicts need a second launch of the baseline, to tell its noise.
  if (round == 1 && !racing.empty() && !goal_.is_exact) launch_baseline();
  return !racing.empty() && !must_stop();
}

bool Race::has_time() const {
  constexpr double share_for_a_race = 0.1;
  return !is_interrupted() &&
         steady_seconds() < timetable_.at_share(share_for_search - share_for_a_race);
}

bool Race::must_stop() const { return is_interrupted() || steady_seconds() > stop_at_; }

std::vector<CaseId> Race::cases_of(const std::vector<Candidate*>& candidates) const {
  std::vector<CaseId> cases;
  for (const CaseId id : cases_) {
    const auto affects = [&](const Candidate* each) {
      return each->tunable->affects(goal_.cases[id]);
    };
    if (std::ranges::any_of(candidates, affects)) cases.push_back(id);
  }
  return cases;
}

std::optional<Launcher::Failure> Race::launch(const Rules& rules, const std::vector<CaseId>& cases,
                                              Samples& samples) {
  if (must_stop()) return std::nullopt;
  const Launcher::Launched launched =
      launcher_.launch(rules, cases, &samples == &reference_, stop_at_);
  ++launches_;
  for (const auto& [id, sample] : launched.samples) samples[id].push_back(sample);
  return launched.failure;
}

}  // namespace hopmark::tune
