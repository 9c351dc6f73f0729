#include "commands/tune/tuner.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "commands/run/like.hpp"
#include "commands/tune/proof.hpp"
#include "commands/tune/side_effects.hpp"
#include "commands/tune/trial_launcher.hpp"
#include "commands/tune/tries.hpp"
#include "launch/child.hpp"
#include "launch/interrupt.hpp"
#include "launch/supervisor.hpp"
#include "output/layout.hpp"
#include "results/rank_placement.hpp"
#include "results/summary.hpp"
#include "results/weights.hpp"

namespace hopmark::tune {

namespace {

constexpr double default_budget_s = 120;
constexpr int most_proofs = 3;

// Few sizes, since the proof adds those between them.
std::vector<Selection> selections_to_tune(Request request) {
  const bool is_default = request.patterns.empty();
  if (is_default) {
    request.patterns = {"p2p.pingpong",   "p2p.bandwidth", "rma.latency",
                        "coll.allreduce", "coll.bcast",    "coll.alltoall"};
  }
  std::vector<Selection> selections = select(request);
  std::erase_if(selections, [](const Selection& selection) {
    const Benchmark& benchmark = *find_benchmark(selection.benchmark);
    return benchmark.api != mpi_api || benchmark.needs_threads ||
           benchmark.timing == Timing::startup;
  });
  if (selections.empty()) {
    throw UserError(
        "OpenSHMEM, p2p.threads and mpi.startup cannot be tuned. Name other benchmarks, or "
        "compare settings with 'hopmark run --vary'.");
  }
  for (Selection& selection : selections) {
    // These two are there to show what a setting would cost elsewhere.
    const bool is_witness = is_default && (selection.benchmark == "p2p.bandwidth" ||
                                           selection.benchmark == "rma.latency");
    if (is_witness && selection.benchmark == "rma.latency")
      selection.settings.try_emplace(axis::window, "create");
    const Axis* size = find_benchmark(selection.benchmark)->find_axis(axis::size.name);
    if (size == nullptr || !size->defaults.ends_with('M')) continue;
    selection.settings.try_emplace(axis::size,
                                   is_witness ? "8,64K" : "8,128,1K,4K,16K,64K,256K,1M");
  }
  return selections;
}

Goal goal_of(const Results& baseline, std::optional<double> threshold) {
  constexpr double exact_threshold = 0.01;
  const bool is_exact = baseline.launches.front().exact == true;
  Goal goal{baseline.cases, std::vector<double>(baseline.cases.size(), 1),
            threshold.value_or(is_exact ? exact_threshold : CompareOptions().threshold), is_exact};
  const std::vector<WeightedCase> weighted = weighted_cases(baseline);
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
    RunOptions once = options_;
    once.launches = 1;
    const Preparation prepared = prepare_run(once, installation_);
    Schedule schedule(once);
    kept_ = first_ = record_campaign(once, prepared, schedule, progress_);
    launches_ = kept_.results.launches.size();
    if (launches_ == 0) return;
    KnownVariables known(installation_);
    const Baseline baseline{prepared.setups.front(), kept_.results, known};
    const Goal goal = goal_of(baseline.results, tune_.threshold);
    const bool can_search = baseline.results.is_complete() && tally(baseline.results).ok > 0;
    if (can_search) tunables_ = find_tunables(baseline, options_, tried, tune_.only_tried);
    const SettingsMaker maker(baseline, tunables_);
    if (can_search) {
      enter_candidates(baseline, maker, tried, folder);
      for (const std::string& warning : maker.warnings()) journal.note(warning);
      prove(search(baseline, goal, maker, folder), baseline, goal, maker, folder);
    }
    if (!baseline.results.is_complete()) shortfall_ = "the budget is less than one launch takes";
    progress_.clear();

    // Whatever cannot be written, the settings are still told.
    record::Tuning header{maker.of(proven_).variables, std::nullopt, goal.threshold, launches_};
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

  // Of the variables that affect all benchmarks: the best candidate that breaks nothing else.
  Candidate* best_for_all(const Variables& adopted, const Goal& goal, SideEffects& side_effects) {
    for (;;) {
      Candidate* best = nullptr;
      for (const Tunable& tunable : tunables_) {
        const Rules rules =
            tunable.benchmark.empty() ? choose_rules(tunable, candidates_, goal) : Rules();
        if (!rules.empty() &&
            (best == nullptr || goal.cost_of(candidate_of(rules.front())) < goal.cost_of(*best)))
          best = &candidate_of(rules.front());
      }
      if (best == nullptr || is_interrupted()) return best;
      Variables settings = adopted;
      settings[best->trial.variable] = best->trial.value;
      const auto failure = side_effects.of(settings, timetable_.at_share(1));
      if (!failure) return best;
      best->trial.outcome = to_string(failure->status);
      best->trial.detail = failure->detail;
    }
  }

  // Such variables affect each other's gains too. So the best is adopted, and the other winners
  // race again on top of it. The collectives come last.
  Rules search(const Baseline& baseline, const Goal& goal, const SettingsMaker& maker,
               SettingsFolder& folder) {
    std::vector<CaseId> working;
    for (CaseId id = 0; id < goal.cases.size(); ++id) {
      if (has_time(baseline.results.variants[0].cases[id])) working.push_back(id);
    }
    TrialLauncher launcher(options_, baseline, maker, folder);
    Race race(launcher, working, goal, timetable_, progress_, options_.measure.seed);
    SideEffects side_effects(options_, baseline);
    Rules adopted;
    race.run(candidates_, adopted);
    while (const Candidate* best = best_for_all(maker.of(adopted).variables, goal, side_effects)) {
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
    launches_ += race.launches() + side_effects.launches();
    return adopted;
  }

  void prove(Rules rules, const Baseline& baseline, const Goal& goal, const SettingsMaker& maker,
             SettingsFolder& folder) {
    constexpr double share_for_first_try = 0.5;
    // What is left to do after the last launch.
    constexpr double reserve_s = 1;
    for (int proof = 0; proof < most_proofs && !rules.empty() && !is_interrupted(); ++proof) {
      RunOptions options = options_;
      options.measure.seed += 1 + static_cast<std::uint64_t>(proof);
      options.measure.request.selections =
          with_sizes_between(options_.measure.request.selections, baseline.results, rules);
      const double left_s = timetable_.at_share(1) - steady_seconds() - reserve_s;
      if (left_s < reserve_s) return note_lack_of_time();
      Recording recording =
          measure_proof(options, folder.draft_with_script(maker.of(rules)), goal.threshold,
                        share_for_first_try * left_s, left_s, installation_, progress_);
      launches_ += recording.results.launches.size();
      if (!recording.results.is_complete()) return note_lack_of_time();
      const ComparisonSet set = compare_variants(recording.results, {goal.threshold});
      const Review found = review(rules, set);
      blame_failures(rules, set);
      if (found.is_proof) {
        proven_ = rules;
        kept_ = std::move(recording);
      }
      if (found.is_proof && found.rules == rules) return;
      if (!goal.is_exact && set.results.launches.back().round + 1 < launches_for_verdicts)
        return note_lack_of_time();
      rules = found.rules;
      std::erase_if(rules, [&](const record::Rule& rule) {
        return candidate_of(rule).trial.outcome != "unproven";
      });
    }
  }

  void note_lack_of_time() {
    if (proven_.empty()) shortfall_ = "the budget was spent before the settings were proven";
  }

  // A value that gives wrong data, hangs or crashes is out at every size.
  void blame_failures(const Rules& rules, const ComparisonSet& set) {
    for (CaseId id = 0; id < set.results.cases.size(); ++id) {
      const Measurements& tuned = set.results.variants[1].cases[id];
      if (!has_failed(tuned) || has_failed(set.results.variants[0].cases[id])) continue;
      const auto applies = [&](const record::Rule& rule) {
        return covers(rule, set.results.cases[id]);
      };
      const auto rule = std::find_if(rules.rbegin(), rules.rend(), applies);
      if (rule == rules.rend()) continue;
      record::Trial& trial = candidate_of(*rule).trial;
      trial.outcome = to_string(tuned.failure.value().status);
      trial.detail = short_name(set.results.cases[id]) + ": " + tuned.failure->detail;
      if (std::ranges::count(proven_, trial.variable, &record::Rule::variable) > 0) forget_proof();
    }
  }

  void forget_proof() {
    proven_.clear();
    kept_ = first_;
  }

  Candidate& candidate_of(const record::Rule& rule) {
    return *std::ranges::find_if(candidates_, [&](const Candidate& each) {
      return each.trial.variable == rule.variable && each.trial.value == rule.value;
    });
  }

  void take_down(const record::Tuning& header, Journal& journal) {
    for (const Record& record : kept_.records) journal.add(record);
    for (const std::string& note : notes_) journal.note(note);
    journal.add(header);
    for (const record::Rule& rule : proven_) {
      journal.add(rule);
      candidate_of(rule).trial.outcome = "chosen";
    }
    for (const Candidate& candidate : candidates_) journal.add(candidate.trial);
    if (is_interrupted()) shortfall_ = "it was interrupted";
    journal.end(shortfall_.empty() ? counted(launches_, "launch was", "launches were") + " enough"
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
  Recording first_;  // of the baseline alone
  Recording kept_;   // that, or the proof of `proven_`
  std::size_t launches_ = 0;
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
