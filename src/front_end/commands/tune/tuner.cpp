#include "commands/tune/tuner.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "base/clock.hpp"
#include "commands/compare/comparison.hpp"
#include "commands/run/like.hpp"
#include "commands/tune/campaign_rounds.hpp"
#include "commands/tune/proof.hpp"
#include "commands/tune/race.hpp"
#include "commands/tune/tries.hpp"
#include "launch/child.hpp"
#include "launch/interrupt.hpp"
#include "launch/supervisor.hpp"
#include "results/excerpt.hpp"
#include "results/rank_placement.hpp"
#include "results/summary.hpp"
#include "results/weights.hpp"

namespace hopmark::tune {

namespace {

constexpr double default_budget_s = 120;
constexpr int most_proofs = 5;

Goal goal_of(const Results& results, const Cases& cases, std::optional<double> threshold) {
  constexpr double exact_threshold = 0.01;
  const bool is_exact = results.launches.front().exact == true;
  Goal goal{{},
            {},
            threshold.value_or(is_exact ? exact_threshold : CompareOptions().threshold),
            is_exact};
  for (const CaseId id : cases.searched) {
    if (!has_time(results.variants[0].cases[id])) continue;
    goal.cases[id] = results.cases[id];
    goal.weights[id] = 1;
  }
  const std::vector<WeightedCase> weighted = weighted_cases(results);
  double total_s = 0;
  for (const WeightedCase& each : weighted) total_s += each.time_s;
  for (const WeightedCase& each : weighted)
    goal.weights[each.id] = static_cast<double>(weighted.size()) * each.time_s / total_s;
  return goal;
}

// A rank that misses the rules would choose another algorithm than the rest, or crash.
void require_shared(SettingsFolder& folder, const Baseline& baseline, const Job& job) {
  const Variables probe = folder.draft({{}, {{rules_file_variable, "0\n"}}});
  Words command = baseline.setup.launcher;
  append(command, {"sh", "-c", R"(test -r "$0" || echo unreadable on $(uname -n) )",
                   probe.at(rules_file_variable)});
  for (const Reply& reply :
       run_briefly({command}, baseline.setup.environment, start_timeout_s(job))) {
    for (const std::string& line : reply.lines) {
      if (!line.starts_with("unreadable on ")) continue;
      throw UserError(fmt::format("{} is {}. Name a folder with --write that all nodes can read.",
                                  folder.path().string(), line));
    }
  }
}

class Tuner {
 public:
  Tuner(const RunOptions& options, const TuneOptions& tune, const Installation& installation,
        const Timetable& timetable, Progress& progress)
      : options_(options),
        tune_(tune),
        installation_(installation),
        timetable_(timetable),
        progress_(progress) {}

  void run(const std::vector<Tunable>& tried, SettingsFolder& folder, Journal& journal) {
    journal.defer_failures();
    journal.hold();
    RunOptions once = options_;
    once.launches = 1;
    Request& request = once.measure.request;
    request.selections = with_proof_and_common_calls(request.selections);
    const Preparation prepared = prepare_run(once, installation_);
    Campaign campaign(options_, prepared, journal, progress_);
    Schedule first_launch(once);
    const bool has_baseline = campaign.follow(first_launch).is_complete;
    const Results& results = campaign.results();
    if (results.launches.empty()) return;

    const Cases cases(results);
    KnownVariables known(installation_);
    const Baseline baseline{prepared.setups.front(), excerpt_of(results, {0}, cases.searched),
                            known};
    const Goal goal = goal_of(results, cases, tune_.threshold);
    const bool can_search = has_baseline && !goal.cases.empty();
    if (can_search) tunables_ = find_tunables(baseline, options_, tried, tune_.only_tried);
    const SettingsMaker maker(baseline, tunables_);
    if (can_search) {
      enter_candidates(baseline, maker, tried, folder);
      journal.release();
      for (const std::string& warning : maker.warnings()) journal.note(warning);
      CampaignRounds rounds(campaign, options_, timetable_, baseline.setup.worker, maker, folder);
      prove(search(rounds, goal, cases), rounds, goal, cases);
    }
    if (!has_baseline) shortfall_ = "the budget is less than one launch takes";
    progress_.clear();

    // Whatever cannot be written, the settings are still told.
    record::Tuning header{maker.of(proven_).variables,
                          std::nullopt,
                          goal.threshold,
                          results.launches.size(),
                          shown_variants_,
                          proven_.empty() ? cases.sections_of_search : cases.sections_of_proof};
    std::exception_ptr unwritten;
    try {
      if (!proven_.empty() || (can_search && !is_interrupted()))
        publish(maker.of(proven_, SettingsFolder::heading(baseline)), baseline, folder, header);
    } catch (const UserError&) {
      unwritten = std::current_exception();
    }
    take_down(header, journal);
    if (unwritten) std::rethrow_exception(unwritten);
  }

 private:
  void enter_candidates(const Baseline& baseline, const SettingsMaker& maker,
                        const std::vector<Tunable>& tried, SettingsFolder& folder) {
    std::erase_if(tunables_, [&](const Tunable& tunable) { return !maker.can_set(tunable); });
    if (tunables_.empty()) {
      throw UserError(fmt::format(
          "hopmark knows no setting of {} for these cases. Name some with --try NAME=A,B.",
          baseline.setup.worker.library));
    }
    for (const Tunable& tunable : tunables_) {
      RunOptions each = options_;
      for (const std::string& value : tunable.values) {
        candidates_.push_back({&tunable, {tunable.variable, value, 0, ""}});
        each.variants.push_back(variant_of({{tunable.variable, value}}, options_.launch));
      }
      // Refuses what the library would ignore.
      if (tunable.benchmark.empty() &&
          std::ranges::count(tried, tunable.variable, &Tunable::variable) > 0)
        prepare_run(each, installation_);
    }
    if (std::ranges::any_of(tunables_, &Tunable::has_rules) &&
        RankPlacement(baseline.results).spans_hosts())
      require_shared(folder, baseline, job_for(options_.measure, MeasureTask()));
  }

  void publish(const Settings& settings, const Baseline& baseline, SettingsFolder& folder,
               record::Tuning& header) {
    if (proven_.empty() && folder.has_settings()) {
      return notes_.push_back(
          fmt::format("nothing new is proven, so {} keeps the settings that it has", tune_.folder));
    }
    const auto [variables, backup] = folder.publish(settings, baseline);
    header.settings = variables;
    header.folder = tune_.folder;
    if (!backup.empty()) {
      notes_.push_back("the earlier settings are now in " +
                       (std::filesystem::path(tune_.folder) / backup).string());
    }
  }

  // Of the variables that affect all benchmarks.
  Candidate* best_for_all(const Goal& goal) {
    Candidate* best = nullptr;
    for (const Tunable& tunable : tunables_) {
      const Rules rules =
          tunable.benchmark.empty() ? choose_rules(tunable, candidates_, goal) : Rules();
      if (!rules.empty() &&
          (best == nullptr || goal.cost_of(candidate_of(rules.front())) < goal.cost_of(*best)))
        best = &candidate_of(rules.front());
    }
    return best;
  }

  // Such variables affect each other's gains too. So the best is adopted, and the other winners
  // race again on top of it. The collectives come last.
  Rules search(Rounds& rounds, const Goal& goal, const Cases& cases) {
    Race race(rounds, goal, cases.common_calls, timetable_);
    Rules adopted;
    race.run(candidates_, adopted);
    while (const Candidate* best = best_for_all(goal)) {
      adopted.push_back({best->trial.variable, best->trial.value});
      for (Candidate& rival : candidates_) {
        if (rival.tunable == best->tunable && rival.is_racing()) rival.trial.outcome = "beaten";
      }
      if (race.has_time()) race.run(candidates_, adopted);
    }
    for (const Tunable& tunable : tunables_)
      std::ranges::move(choose_rules(tunable, candidates_, goal), std::back_inserter(adopted));
    for (Candidate& candidate : candidates_) {
      if (candidate.is_racing()) candidate.trial.outcome = "beaten";
      if (candidate.trial.outcome == "not tried")
        shortfall_ = "the budget was spent before every candidate had been tried";
    }
    for (const record::Rule& rule : adopted) candidate_of(rule).trial.outcome = "unproven";
    return adopted;
  }

  void prove(Rules rules, Rounds& rounds, const Goal& goal, const Cases& cases) {
    // What is left to do after the last launch.
    constexpr double reserve_s = 1;
    const double stop_at = timetable_.at_share(1) - reserve_s;
    for (int count = 0; count < most_proofs && !rules.empty(); ++count) {
      Proof proof(rounds, goal, cases, rules);
      // Half of the time stays for a proof of fewer rules.
      const std::optional<Review> found = proof.run((steady_seconds() + stop_at) / 2, stop_at);
      blame_failures(rules, rounds.results(), proof.variants());
      if (!found) {
        shortfall_ = "the budget was spent before the settings were proven";
        return;
      }
      if (!found->proven.empty()) {
        proven_ = found->proven;
        shown_variants_ = proof.variants();
        return;
      }
      rules = found->rules;
      std::erase_if(rules, [&](const record::Rule& rule) {
        return candidate_of(rule).trial.outcome != "unproven";
      });
    }
  }

  // A value that gives wrong data, hangs or crashes is out at every size.
  void blame_failures(const Rules& rules, const Results& results,
                      const std::vector<std::size_t>& sides) {
    for (CaseId id = 0; id < results.cases.size(); ++id) {
      const auto rule = std::find_if(rules.rbegin(), rules.rend(), [&](const record::Rule& each) {
        return covers(each, results.cases[id]);
      });
      if (rule != rules.rend() && !results.variants[sides[0]].cases[id].failure)
        note_failure(candidate_of(*rule).trial, results, sides[1], id);
    }
  }

  Candidate& candidate_of(const record::Rule& rule) {
    return *std::ranges::find_if(candidates_, [&](const Candidate& each) {
      return each.trial.variable == rule.variable && each.trial.value == rule.value;
    });
  }

  void take_down(const record::Tuning& header, Journal& journal) {
    for (const std::string& note : notes_) journal.note(note);
    journal.add(header);
    for (const record::Rule& rule : proven_) {
      journal.add(rule);
      candidate_of(rule).trial.outcome = "chosen";
    }
    for (const Candidate& candidate : candidates_) journal.add(candidate.trial);
    if (is_interrupted()) shortfall_ = "it was interrupted";
    journal.end(shortfall_.empty()
                    ? counted(header.launches, "launch was", "launches were") + " enough"
                    : shortfall_,
                shortfall_.empty());
  }

  const RunOptions& options_;
  const TuneOptions& tune_;
  const Installation& installation_;
  const Timetable& timetable_;
  Progress& progress_;
  std::vector<Tunable> tunables_;
  std::vector<Candidate> candidates_;
  Rules proven_;
  std::vector<std::size_t> shown_variants_{0};  // the baseline, or those of the proof
  std::string shortfall_;
  Words notes_;
};

}  // namespace

Execution tune_library(RunOptions options, const TuneOptions& tune,
                       const Installation& installation) {
  options.measure.budget_s = options.measure.budget_s.value_or(default_budget_s);
  const Timetable timetable{steady_seconds(), *options.measure.budget_s};
  const std::vector<Tunable> tried = parse_tries(tune.tries);
  if (!options.profile.empty()) measure_like_profile(options);
  Request& request = options.measure.request;
  request.selections = selections_to_tune(request);
  SettingsFolder folder(tune.folder, options);
  return record_run(options, [&](Journal& journal, Progress& progress) {
    Tuner(options, tune, installation, timetable, progress).run(tried, folder, journal);
  });
}

}  // namespace hopmark::tune
