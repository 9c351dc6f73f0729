#include "campaign/campaign.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include "base/clock.hpp"
#include "campaign/loaded_library.hpp"
#include "campaign/schedule.hpp"
#include "campaign/visit_lengths.hpp"
#include "launch/failed_start.hpp"
#include "launch/interrupt.hpp"
#include "launch/supervisor.hpp"
#include "results/summary.hpp"

namespace hopmark {
namespace {

using Kind = LaunchOutcome::Kind;

class Campaign {
 public:
  Campaign(const RunOptions& options, const Preparation& prepared, Schedule& schedule,
           Journal& journal, Progress& progress)
      : options_(options),
        prepared_(prepared),
        journal_(journal),
        progress_(progress),
        schedule_(schedule) {}

  void run() {
    for (const Setup& setup : prepared_.setups) journal_.add(setup.record);
    for (const Setup& setup : prepared_.setups) {
      for (const std::string& note : setup.notes) journal_.note(note);
    }
    std::string reason;
    while (reason.empty()) {
      const double before_s = elapsed_s();
      measured_.assign(prepared_.setups.size(), {});
      if (!std::ranges::all_of(apis, [&](const Api& api) { return complete_round(api); })) break;
      lengths_.end_round(elapsed_s() - before_s);
      reason = schedule_.review(results(), ++round_, elapsed_s(), elapsed_s() - before_s);
      // The first round holds the audits, so it is the second that tells the pace.
      if (round_ == 2 || (round_ == 1 && !reason.empty())) warn_of_budget(elapsed_s() - before_s);
    }
    if (!plan_ && !is_interrupted()) {
      throw UserError("the budget was spent before any rank had started. Give a larger --budget.");
    }
    const bool is_complete = !reason.empty() || (!is_interrupted() && round_ > 0);
    if (reason.empty()) reason = is_interrupted() ? "it was interrupted" : "the budget is spent";
    journal_.end(reason, is_complete);
  }

 private:
  [[nodiscard]] const Results& results() const { return journal_.results(); }
  [[nodiscard]] double elapsed_s() const { return steady_seconds() - started_; }

  [[nodiscard]] double stop_at() const {
    return options_.measure.verify_every ? HUGE_VAL
                                         : started_ + options_.measure.budget_s.value_or(HUGE_VAL);
  }

  // Gives each case one launch in each variant. The variants take turns in random order, so that
  // drift and the order itself favour none. Where a launch would be long, the first variant stops
  // after a slice of the cases, and the others measure those before it goes on. Returns false if
  // the run is stopped first.
  bool complete_round(const Api& api) {
    std::vector<const Setup*> turns;
    for (const Setup& setup : prepared_.setups) {
      if (setup.worker.api == api) turns.push_back(&setup);
    }
    std::shuffle(turns.begin(), turns.end(), random_);
    for (const Setup* leader : turns) {
      while (!plan_ || !due_cases(*leader).empty()) {
        if (!advance(*leader, due_cases(*leader), turns.size() > 1)) return false;
        for (const Setup* follower : turns) {
          for (std::vector<CaseId> behind;
               !(behind = measured_only_by(*leader, *follower)).empty();) {
            if (!advance(*follower, behind, false)) return false;
          }
        }
      }
    }
    return true;
  }

  [[nodiscard]] std::vector<CaseId> measured_only_by(const Setup& leader,
                                                     const Setup& other) const {
    std::vector<CaseId> cases = due_cases(other);
    std::erase_if(cases, [&](CaseId id) { return !measured_[leader.record.id].contains(id); });
    return cases;
  }

  // Makes one launch. Returns false if the run is stopped.
  bool advance(const Setup& setup, const std::vector<CaseId>& cases, bool is_sliced) {
    if (is_interrupted() || (plan_ && steady_seconds() > stop_at())) return false;
    const std::size_t due_before = plan_ ? due_cases(setup).size() : SIZE_MAX;
    const LaunchOutcome outcome = launch(setup, job_of(setup, cases, is_sliced));
    if (outcome.kind == Kind::stopped) return false;
    if (outcome.kind == Kind::refused) throw UserError(outcome.detail);
    if (outcome.kind != Kind::finished && outcome.last_case) {
      take(setup,
           record::Failure{setup.record.id, *outcome.last_case, outcome.status(), outcome.detail});
    }
    int& fruitless = fruitless_launches_[setup.record.id];
    fruitless = plan_ && due_cases(setup).size() < due_before ? 0 : fruitless + 1;
    if (fruitless == (has_started(setup) ? most_fruitless_launches : 1)) give_up(setup, outcome);
    return true;
  }

  [[nodiscard]] bool has_started(const Setup& setup) const {
    return std::any_of(
        results().launches.begin(), results().launches.end(),
        [&](const record::Launch& launch) { return launch.setup == setup.record.id; });
  }

  [[nodiscard]] std::vector<CaseId> due_cases(const Setup& setup) const {
    const Variant& variant = results().variants[setup.record.variant];
    std::vector<CaseId> due;
    for (CaseId id = 0; plan_ && id < plan_->size(); ++id) {
      const bool is_ours = plan_->benchmark(id).api == setup.worker.api;
      if (is_ours && !variant.cases[id].failure && !measured_[setup.record.id].contains(id) &&
          schedule_.attention(setup.record.variant, id) != Attention::none)
        due.push_back(id);
    }
    return due;
  }

  // Where another variant starts, the launcher is not at fault.
  [[nodiscard]] std::string why_it_does_not_start(const Setup& setup,
                                                  const LaunchOutcome& outcome) const {
    const Words labels = results().variant_labels();
    for (const Setup& other : prepared_.setups) {
      if (&other == &setup || other.worker.api != setup.worker.api) continue;
      if (!has_started(other) && !can_start(other)) break;
      return fmt::format(
          "the variant '{}' does not start, though '{}' does. Correct it, or leave it out: {}",
          labels[setup.record.variant], labels[other.record.variant], outcome.detail);
    }
    return diagnose_start(setup, outcome).why;
  }

  // An OpenSHMEM that cannot start must not cost the default suite the results of its MPI.
  void give_up(const Setup& setup, const LaunchOutcome& outcome) {
    const std::string why = why_it_does_not_start(setup, outcome);
    if (!plan_ || has_started(setup) || !setup.worker.api.is_optional ||
        !options_.measure.request.patterns.empty())
      throw UserError(why);
    for (const CaseId id : due_cases(setup)) {
      journal_.add(record::Failure{setup.record.id, id, Status::unsupported, why});
    }
  }

  // The cases that need threads get their launch when the others have had theirs.
  [[nodiscard]] bool needs_threads(const Setup& setup, const std::vector<CaseId>& cases) const {
    if (plan_) {
      return std::ranges::all_of(cases,
                                 [&](CaseId id) { return plan_->benchmark(id).needs_threads; });
    }
    return std::ranges::all_of(prepared_.selections, [&](const Selection& selection) {
      const Benchmark& benchmark = *find_benchmark(selection.benchmark);
      return benchmark.needs_threads || benchmark.api != setup.worker.api;
    });
  }

  [[nodiscard]] Job job_of(const Setup& setup, const std::vector<CaseId>& cases,
                           bool is_sliced) const {
    MeasureTask task{.selections = prepared_.selections,
                     .peers = peers_,
                     .threads = needs_threads(setup, cases),
                     .tail = options_.measure.tail,
                     .probes = prepared_.probes};
    if (plan_) task.orders.assign(plan_->size(), {.is_skipped = true});
    for (const CaseId id : cases) {
      task.orders[id] = {false, schedule_.attention(setup.record.variant, id) == Attention::close,
                         lengths_.stage_of(setup.record.id, id)};
    }

    const double share_s = schedule_.budget_s() / static_cast<double>(prepared_.setups.size());
    if (options_.measure.verify_every) {
      task.soak_s = schedule_.budget_s() / static_cast<double>(options_.launches.value_or(1));
    } else {
      // Further launches are worth more than further visits.
      const double launch_s = share_s / launches_for_verdicts;
      if (std::isfinite(launch_s)) task.time_limit_s = launch_s;
      task.long_loops_s = std::min(task.long_loops_s, launch_s / 2);
      // A shorter slice would go mostly into starting the library.
      if (is_sliced) task.slice_s = std::clamp(launch_s, 1.5, 5.0);
    }
    if (task.soak_s) {
      *task.soak_s /= static_cast<double>((plan_ ? plan_->size() : prepared_.cases) *
                                          results().variants.size());
    }
    Job job = job_for(options_.measure, std::move(task));
    job.launch = results().launches.size();
    job.setup = setup.record.id;
    job.round = round_;

    return job;
  }

  LaunchOutcome launch(const Setup& setup, const Job& job) {
    const Deadlines deadlines{
        .start_s = start_timeout_s(job),
        .progress_s = [&](CaseId id) { return job.timeout_for(results().cases.at(id)); },
        .stop_at = stop_at()};
    LaunchOutcome outcome =
        supervise(setup, job, deadlines, [&](const Record& record) { take(setup, record); });
    for (const std::string& note : outcome.notes) journal_.note(note);
    return outcome;
  }

  void take(const Setup& setup, const Record& record) {
    if (const auto* working = std::get_if<record::Working>(&record)) {
      if (round_ == 0) forecast_first_round();
      show_progress(working->case_id);
      return;
    }
    if (const auto* stages = std::get_if<record::Stages>(&record))
      return lengths_.learn(setup.record.id, *stages);
    if (const auto* launch = std::get_if<record::Launch>(&record)) {
      require_intended_library(setup, *launch, prepared_.setups, results());
      adopt_ranks(setup, *launch);
    }
    std::visit(
        [&](const auto& held) {
          if constexpr (requires { held.case_id; }) measured_[setup.record.id].insert(held.case_id);
        },
        record);
    journal_.add(record);
  }

  // The plan depends on how many ranks there are and where, which only a launch reveals.
  void adopt_ranks(const Setup& setup, const record::Launch& launch) {
    const int ranks = launch.ranks;
    const int expected = setup.ranks.value_or(plan_ ? results().launches.front().ranks : ranks);
    if (ranks != expected) {
      throw UserError(
          fmt::format("the launcher started {} ranks instead of {}. Make -n and all "
                      "launchers agree.",
                      ranks, expected));
    }
    if (plan_) return;
    peers_ = launch.peers.value();
    plan_.emplace(prepared_.selections, ranks, peers_);
    describe_plan(*plan_, [this](const Record& record) { journal_.add(record); });
    for (const Setup& each : prepared_.setups) mark_cases_without_worker(each);
  }

  void mark_cases_without_worker(const Setup& setup) {
    const auto is_sibling = [&](const Setup& other) {
      return other.record.variant == setup.record.variant;
    };
    if (std::count_if(prepared_.setups.begin(), prepared_.setups.end(), is_sibling) > 1) return;
    for (CaseId id = 0; id < plan_->size(); ++id) {
      const Api& api = plan_->benchmark(id).api;
      if (api == setup.worker.api) continue;
      journal_.add(record::Failure{setup.record.id, id, Status::unsupported,
                                   lack_of_worker(setup.record.library, api)});
    }
  }

  void forecast_first_round() {
    const double budget_s = schedule_.budget_s();
    if (elapsed_s() < std::min(budget_s / 8, 10.0)) return;
    std::size_t done = 0;
    for (const std::set<CaseId>& cases : measured_) done += cases.size();
    const auto all = static_cast<double>(plan_->size() * results().variants.size());
    const double round_s = elapsed_s() * all / static_cast<double>(std::max<std::size_t>(done, 1));
    if (round_s > budget_s / 2) warn_of_budget(round_s);
  }

  void warn_of_budget(double round_s) {
    if (has_warned_of_budget_ || (!options_.launches && !options_.measure.budget_s &&
                                  results().launches.front().exact == true))
      return;
    const std::string warning = schedule_.budget_warning(round_s);
    has_warned_of_budget_ = !warning.empty();
    if (has_warned_of_budget_) journal_.note(warning);
  }

  void show_progress(CaseId id) {
    if (!progress_.is_due()) return;
    progress_.show(schedule_.share_done(round_, elapsed_s()),
                   fmt::format("{:.0f} s, launch {}: {}", elapsed_s(), round_ + 1,
                               to_string(results().cases.at(id))));
  }

  const RunOptions& options_;
  const Preparation& prepared_;
  Journal& journal_;
  Progress& progress_;
  Schedule& schedule_;
  std::mt19937_64 random_{options_.measure.seed};
  double started_ = steady_seconds();
  std::size_t round_ = 0;
  std::optional<Plan> plan_;
  std::vector<std::int64_t> peers_;
  std::vector<std::set<CaseId>> measured_;         // in this round, by setup
  std::map<std::size_t, int> fruitless_launches_;  // in a row, by setup
  VisitLengths lengths_;
  bool has_warned_of_budget_ = false;
};

}  // namespace

void run_campaign(const RunOptions& options, const Preparation& prepared, Schedule& schedule,
                  Journal& journal, Progress& progress) {
  Campaign(options, prepared, schedule, journal, progress).run();
}

}  // namespace hopmark
