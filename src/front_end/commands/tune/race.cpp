#include "commands/tune/race.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "launch/interrupt.hpp"
#include "launch/supervisor.hpp"
#include "output/layout.hpp"
#include "results/summary.hpp"

namespace hopmark::tune {

namespace {

// Of the budget. The rest is for the proof, but every candidate should have had its first launch.
constexpr double share_for_search = 0.5;
constexpr double share_for_first_round = 0.7;
constexpr std::size_t candidates_between_baselines = 6;

}  // namespace

LaunchOptions with_settings(LaunchOptions launch, const Variables& settings) {
  for (const auto& [name, value] : settings) {
    if (value.empty()) {
      launch.unset.push_back(name);
    } else {
      launch.environment[name] = value;
    }
  }
  return launch;
}

Race::Race(const RunOptions& options, const Baseline& baseline, const Goal& goal,
           const Timetable& timetable, Progress& progress)
    : options_(options),
      baseline_(baseline),
      goal_(goal),
      timetable_(timetable),
      progress_(progress),
      random_(options.measure.seed) {}

void Race::run(std::vector<Candidate>& candidates, const Variables& adopted) {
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
    for (const auto& [id, settling] : settling_) stages_[id] = settling.next_length();
  }
  for (Candidate& candidate : candidates) {
    if (candidate.is_racing() && candidate.samples.empty())
      candidate.trial.outcome = candidate.trial.launches > 0 ? "unproven" : "not tried";
  }
}

bool Race::run_round(std::vector<Candidate>& candidates, const Variables& adopted,
                     std::size_t round) {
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
    Variables settings = racing[turn]->tunable->needs;
    settings[trial.variable] = trial.value;
    settings.insert(adopted.begin(), adopted.end());
    const auto failure = launch(settings, cases_of({racing[turn]}), racing[turn]->samples);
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
  for (CaseId id = 0; id < goal_.cases.size(); ++id) {
    const auto affects = [&](const Candidate* each) {
      return each->tunable->affects(goal_.cases[id]);
    };
    if (hopmark::has_time(baseline_.results.variants[0].cases[id]) &&
        std::ranges::any_of(candidates, affects))
      cases.push_back(id);
  }
  return cases;
}

Job Race::job_of(const std::vector<CaseId>& cases) const {
  constexpr double long_loops_s = 0.1;
  MeasureTask task{.selections = options_.measure.request.selections,
                   .peers = baseline_.results.launches.front().peers.value(),
                   .long_loops_s = long_loops_s};
  task.orders.assign(goal_.cases.size(), {.is_skipped = true});
  for (const CaseId id : cases) {
    task.orders[id] = {.stage =
                           stages_.contains(id) ? std::optional(stages_.at(id)) : std::nullopt};
  }
  Job job = job_for(options_.measure, std::move(task));
  job.round = launches_;
  return job;
}

std::optional<Race::Failure> Race::launch(const Variables& settings,
                                          const std::vector<CaseId>& cases, Samples& samples) {
  if (must_stop()) return std::nullopt;
  const Setup setup = make_setup(baseline_.setup.worker, with_settings(options_.launch, settings),
                                 options_.measure.oversubscribe, 0);
  const Job job = job_of(cases);
  std::map<CaseId, Measurements> seen;
  std::optional<Failure> failure;
  const auto take = [&](const Record& record) {
    if (const auto* visit = std::get_if<record::Visit>(&record)) {
      seen[visit->case_id].visits.push_back({0, static_cast<float>(mean(visit->times_s)), NAN, NAN,
                                             static_cast<float>(visit->line_s.value_or(NAN))});
    } else if (const auto* failed = std::get_if<record::Failure>(&record)) {
      if (failure && failed->status != Status::wrong) return;
      failure = {to_string(failed->status),
                 short_name(goal_.cases.at(failed->case_id)) + ": " + failed->detail};
    } else if (const auto* stages = std::get_if<record::Stages>(&record);
               stages != nullptr && &samples == &reference_) {
      settling_[stages->case_id].add(stages->each_s, stages->noise, stages->is_audit);
    }
  };
  const LaunchOutcome outcome =
      supervise(setup, job,
                {start_timeout_s(job),
                 [&](CaseId id) { return job.timeout_for(goal_.cases.at(id)); }, stop_at_},
                take);
  ++launches_;
  if (!failure && (outcome.has_failed() || outcome.kind == LaunchOutcome::Kind::refused)) {
    failure = {outcome.has_failed() ? to_string(outcome.status()) : to_string(Status::unsupported),
               (outcome.last_case ? short_name(goal_.cases.at(*outcome.last_case)) + ": " : "") +
                   outcome.detail};
  }
  if (failure || outcome.kind == LaunchOutcome::Kind::stopped) return failure;
  for (const auto& [id, measurements] : seen) {
    const LaunchTime time = launch_times(measurements).front();
    samples[id].push_back({std::log(time.time_s), time.line_s.value_or(NAN), launches_});
  }
  return std::nullopt;
}

}  // namespace hopmark::tune
