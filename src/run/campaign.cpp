#include "run/campaign.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include "analysis/summary.hpp"
#include "core/clock.hpp"
#include "launch/failed_start.hpp"
#include "launch/interrupt.hpp"
#include "launch/supervisor.hpp"
#include "run/schedule.hpp"

namespace hopmark {
namespace {

using Kind = LaunchOutcome::Kind;

class Campaign {
 public:
  Campaign(const RunOptions& options, const Preparation& prepared, Journal& journal,
           Progress& progress)
      : options_(options),
        prepared_(prepared),
        journal_(journal),
        progress_(progress),
        schedule_(options) {}

  void run() {
    for (const Setup& setup : prepared_.setups) journal_.add(setup.record);
    for (const Setup& setup : prepared_.setups) {
      for (const std::string& note : setup.notes) journal_.note(note);
    }
    std::string reason;
    while (reason.empty()) {
      const double before_s = elapsed_s();
      const std::vector<const Setup*> turns = shuffled_setups();
      if (!std::all_of(turns.begin(), turns.end(),
                       [this](const Setup* setup) { return complete_round(*setup); }))
        break;
      reason = schedule_.review(results(), ++round_, elapsed_s(), elapsed_s() - before_s);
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

  // The variants of one worker follow each other closely, in random order, so that drift and the
  // order itself favour none.
  std::vector<const Setup*> shuffled_setups() {
    std::vector<const Setup*> turns;
    for (const Setup& setup : prepared_.setups) turns.push_back(&setup);
    std::shuffle(turns.begin(), turns.end(), random_);
    std::stable_partition(turns.begin(), turns.end(), [](const Setup* setup) {
      return setup->record.api == to_string(Api::mpi);
    });
    return turns;
  }

  // Gives each case of the setup one launch, with as many as hangs and crashes make it take.
  // Returns false if it is stopped first.
  bool complete_round(const Setup& setup) {
    measured_.clear();
    for (int fruitless = 0; !plan_ || !due_cases(setup).empty();) {
      if (is_interrupted() || (plan_ && steady_seconds() > stop_at())) return false;
      const std::size_t due_before = plan_ ? due_cases(setup).size() : SIZE_MAX;
      const LaunchOutcome outcome = launch(setup);
      if (outcome.kind == Kind::stopped) return false;
      if (outcome.kind == Kind::refused) throw UserError(outcome.detail);
      if (outcome.kind != Kind::finished && outcome.last_case) {
        journal_.add(
            record::Failure{setup.record.id, *outcome.last_case, outcome.status(), outcome.detail});
      }
      const bool bore_fruit = plan_ && due_cases(setup).size() < due_before;
      fruitless = bore_fruit ? 0 : fruitless + 1;
      if (fruitless == (has_started(setup) ? most_fruitless_launches : 1)) give_up(setup, outcome);
    }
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
      const bool is_ours = to_string(plan_->benchmark(id).api) == setup.record.api;
      if (is_ours && !variant.cases[id].failure && !measured_.contains(id) &&
          schedule_.attention(id) != Attention::none)
        due.push_back(id);
    }
    return due;
  }

  // An OpenSHMEM that cannot start must not cost the default suite the results of its MPI.
  void give_up(const Setup& setup, const LaunchOutcome& outcome) {
    const std::string why = diagnose_start(setup, outcome).why;
    if (!plan_ || has_started(setup) || setup.record.api != to_string(Api::shmem) ||
        !options_.measure.request.patterns.empty())
      throw UserError(why);
    for (const CaseId id : due_cases(setup)) {
      journal_.add(record::Failure{setup.record.id, id, Status::unsupported, why});
    }
  }

  // The cases that need threads get their launch when the others have had theirs.
  [[nodiscard]] bool needs_threads(const Setup& setup) const {
    if (plan_) {
      return std::ranges::all_of(due_cases(setup),
                                 [&](CaseId id) { return plan_->benchmark(id).needs_threads; });
    }
    return std::ranges::all_of(prepared_.selections, [&](const Selection& selection) {
      const Benchmark& benchmark = *find_benchmark(selection.benchmark);
      return benchmark.needs_threads || to_string(benchmark.api) != setup.record.api;
    });
  }

  [[nodiscard]] Assignment assignment_of(const Setup& setup) const {
    Assignment assignment = assignment_for(options_.measure, prepared_.selections);
    assignment.launch = results().launches.size();
    assignment.setup = setup.record.id;
    assignment.round = round_;
    assignment.pin = setup.pins;
    assignment.probes = options_.probes;
    if (plan_) assignment.skipped.assign(plan_->size(), true);
    assignment.stressed.resize(plan_ ? plan_->size() : prepared_.cases, options_.stresses_all);
    for (const CaseId id : due_cases(setup)) {
      assignment.skipped[id] = false;
      assignment.stressed[id] =
          options_.stresses_all || schedule_.attention(id) == Attention::close;
    }
    assignment.threads = needs_threads(setup);

    const double share_s = schedule_.budget_s() / static_cast<double>(prepared_.setups.size());
    if (options_.measure.verify_every) {
      assignment.soak_s = schedule_.budget_s() / static_cast<double>(options_.launches.value_or(1));
    } else if (std::isfinite(share_s)) {
      // Further launches are worth more than further visits.
      constexpr double launches_wanted = 10;
      assignment.time_limit_s = share_s / launches_wanted;
    }
    if (assignment.soak_s) {
      *assignment.soak_s /= static_cast<double>((plan_ ? plan_->size() : prepared_.cases) *
                                                results().variants.size());
    }
    return assignment;
  }

  LaunchOutcome launch(const Setup& setup) {
    const Assignment assignment = assignment_of(setup);
    const Deadlines deadlines{
        .start_s = start_timeout_s(assignment),
        .progress_s = [&](CaseId id) { return assignment.timeout_for(results().cases.at(id)); },
        .stop_at = stop_at()};
    LaunchOutcome outcome =
        supervise(setup, assignment, deadlines, [&](const Record& record) { take(setup, record); });
    for (const std::string& note : outcome.notes) journal_.note(note);
    return outcome;
  }

  void take(const Setup& setup, const Record& record) {
    if (const auto* working = std::get_if<record::Working>(&record)) {
      show_progress(working->case_id);
      return;
    }
    if (const auto* launch = std::get_if<record::Launch>(&record)) {
      adopt_ranks(setup, launch->ranks);
    } else if (const auto* visit = std::get_if<record::Visit>(&record)) {
      measured_.insert(visit->case_id);
    } else if (const auto* soak = std::get_if<record::Soak>(&record)) {
      measured_.insert(soak->case_id);
    }
    journal_.add(record);
  }

  // The plan depends on the number of ranks, which a user's launcher reveals only by starting them.
  void adopt_ranks(const Setup& setup, int ranks) {
    const int expected = setup.ranks.value_or(plan_ ? results().launches.front().ranks : ranks);
    if (ranks != expected) {
      throw UserError(
          fmt::format("the launcher started {} ranks instead of {}. Make -n and all "
                      "launchers agree.",
                      ranks, expected));
    }
    if (plan_) return;
    plan_.emplace(prepared_.selections, ranks);
    describe_plan(*plan_, [this](const Record& record) { journal_.add(record); });
    for (const Setup& each : prepared_.setups) mark_cases_without_worker(each);
  }

  void mark_cases_without_worker(const Setup& setup) {
    const auto is_sibling = [&](const Setup& other) {
      return other.record.variant == setup.record.variant;
    };
    if (std::count_if(prepared_.setups.begin(), prepared_.setups.end(), is_sibling) > 1) return;
    for (CaseId id = 0; id < plan_->size(); ++id) {
      const Api api = plan_->benchmark(id).api;
      if (to_string(api) == setup.record.api) continue;
      journal_.add(record::Failure{setup.record.id, id, Status::unsupported,
                                   lack_of_worker(setup.record.library, api)});
    }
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
  Schedule schedule_;
  std::mt19937_64 random_{options_.measure.seed};
  double started_ = steady_seconds();
  std::size_t round_ = 0;
  std::optional<Plan> plan_;
  std::set<CaseId> measured_;  // by the current setup in this round
};

}  // namespace

void run_campaign(const RunOptions& options, const Preparation& prepared, Journal& journal,
                  Progress& progress) {
  Campaign(options, prepared, journal, progress).run();
}

}  // namespace hopmark
