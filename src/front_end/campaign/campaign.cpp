// The rounds of a campaign: which set-up measures which cases, and beside which others.

#include "campaign/campaign.hpp"

#include <algorithm>

#include "base/clock.hpp"
#include "base/error.hpp"
#include "launch/interrupt.hpp"

namespace hopmark {

Campaign::Campaign(const RunOptions& options, const Preparation& prepared, Journal& journal,
                   Progress& progress)
    : options_(options),
      prepared_(prepared),
      journal_(journal),
      progress_(progress),
      setups_(prepared.setups.begin(), prepared.setups.end()),
      turn_taking_(options, prepared, journal),
      tasks_(options, prepared),
      random_(options.measure.seed) {
  for (const Setup& setup : setups_) journal_.add(setup.record);
  for (const Setup& setup : setups_) {
    for (const std::string& note : setup.notes) journal_.note(note);
  }
}

std::size_t Campaign::add_variant(Setup setup) {
  setup.record.id = setups_.size();
  setup.record.variant = results().variants.size();
  journal_.add(setup.record);
  return setups_.emplace_back(std::move(setup)).record.variant;
}

Campaign::Ending Campaign::follow(Schedule& schedule) {
  schedule_ = &schedule;
  started_ = steady_seconds();
  std::string reason;
  std::size_t rounds = 0;
  for (bool is_whole = true; is_whole && reason.empty(); ++round_) {
    const double before_s = elapsed_s();
    measured_.assign(setups_.size(), {});
    setups_in_round_ = static_cast<std::size_t>(
        std::ranges::count_if(setups_, [&](const Setup& setup) { return has_work(setup); }));
    is_whole = std::ranges::all_of(apis, [&](const Api& api) { return complete_round(api); });
    if (!is_whole) continue;
    tasks_.lengths().end_round(schedule.is_rough() ? 0 : elapsed_s() - before_s);
    reason = schedule.review(results(), ++rounds, elapsed_s(), elapsed_s() - before_s);
    // The first round holds the audits, so it is the second that tells the pace.
    if (rounds == 2 || (rounds == 1 && !reason.empty())) warn_of_budget(elapsed_s() - before_s);
  }
  if (!plan_ && !is_interrupted()) {
    throw UserError("the budget was spent before any rank had started. Give a larger --budget.");
  }
  if (!reason.empty()) return {reason, true};
  return {is_interrupted() ? "it was interrupted" : "the budget is spent",
          !is_interrupted() && rounds > 0};
}

double Campaign::elapsed_s() const { return steady_seconds() - started_; }

bool Campaign::must_stop() const {
  return is_interrupted() || (plan_ && elapsed_s() > schedule_->cutoff_s());
}

bool Campaign::is_wanted(const Setup& setup, CaseId id) const {
  return plan_.value().benchmark(id).api == setup.worker.api &&
         !results().variants[setup.record.variant].cases[id].failure &&
         schedule_->attention(setup.record.variant, id) != Attention::none;
}

std::vector<CaseId> Campaign::due_cases(const Setup& setup) const {
  std::vector<CaseId> due;
  for (CaseId id = 0; plan_ && id < plan_->size(); ++id) {
    if (!measured_[setup.record.id].contains(id) && is_wanted(setup, id)) due.push_back(id);
  }
  return due;
}

// Gives each case one launch in each variant. The variants come in random order, so that drift and
// the order itself favour none.
bool Campaign::complete_round(const Api& api) {
  Setups setups;
  for (const Setup& setup : setups_) {
    if (setup.worker.api == api && has_work(setup)) setups.push_back(&setup);
  }
  std::ranges::shuffle(setups, random_);
  const auto baseline = std::ranges::find(setups, schedule_->baseline(),
                                          [](const Setup* setup) { return setup->record.variant; });
  if (baseline != setups.end() && setups.size() > 1) {
    Setups others = setups;
    std::erase(others, *baseline);
    if (!take_turns(**baseline, others)) return false;
    // What is left needs the baseline beside it too.
    for (const Setup* other : others) {
      for (const CaseId id : due_cases(*other)) measured_[(*baseline)->record.id].erase(id);
    }
  }
  return alternate(setups);
}

bool Campaign::take_turns(const Setup& baseline, const Setups& others) {
  for (std::vector<Assignment> group;
       (group = next_group(baseline, others, turn_taking_.most_alive())).size() > 1;) {
    if (must_stop() || !advance_together(std::move(group), baseline)) return false;
  }
  return true;
}

// The baseline, and a few others that share cases with it.
std::vector<Campaign::Assignment> Campaign::next_group(const Setup& baseline, const Setups& others,
                                                       std::size_t most) const {
  const bool may_have_cases = std::ranges::any_of(prepared_.selections, [&](const Selection& each) {
    const Benchmark& benchmark = *find_benchmark(each.benchmark);
    return benchmark.api == baseline.worker.api && benchmark.can_take_turns();
  });
  std::vector<Assignment> group;
  std::set<CaseId> all;
  for (const Setup* other : others) {
    if (group.size() + 1 >= most) break;
    std::vector<CaseId> cases = due_cases(*other);
    std::erase_if(cases, [&](CaseId id) {
      return !is_wanted(baseline, id) || !plan_.value().benchmark(id).can_take_turns();
    });
    all.insert(cases.begin(), cases.end());
    if (plan_ ? !cases.empty() : may_have_cases) group.push_back({other, std::move(cases)});
  }
  group.push_back({&baseline, {all.begin(), all.end()}});
  return group;
}

// A visit without its partner is made again. Returns whether the group has got any further.
bool Campaign::keep_paired_visits(const std::vector<Assignment>& group, const Setup& baseline) {
  const std::set<CaseId>& of_baseline =
      std::ranges::find(group, &baseline, &Assignment::setup)->seen;
  bool is_fruitful = false;
  const bool has_obstacle = std::ranges::any_of(
      group, [](const Assignment& each) { return !each.outcome.why_no_turns.empty(); });
  for (const Assignment& each : group) {
    for (const CaseId id : each.seen) {
      const bool counts =
          (!has_obstacle && of_baseline.contains(id)) || !is_wanted(*each.setup, id);
      if (!counts) measured_[each.setup->record.id].erase(id);
      is_fruitful =
          is_fruitful || (counts && (each.setup != &baseline || !is_wanted(baseline, id)));
    }
  }
  return is_fruitful;
}

bool Campaign::advance_together(std::vector<Assignment> group, const Setup& baseline) {
  std::ranges::shuffle(group, random_);
  launch(group, false);
  bool is_fruitful = keep_paired_visits(group, baseline);
  if (is_interrupted() || elapsed_s() > schedule_->cutoff_s()) return false;

  std::string obstacle;
  for (const Assignment& each : group) {
    const LaunchOutcome& outcome = each.outcome;
    std::string own = outcome.why_no_turns;
    const bool is_bystander = own.empty() && (outcome.kind == LaunchOutcome::Kind::stopped ||
                                              outcome.kind == LaunchOutcome::Kind::finished);
    // On its own, a launch shows whether it was the others that kept it from starting.
    if (!is_bystander && !has_started(*each.setup)) {
      if (!advance(*each.setup, each.cases, false)) return false;
      is_fruitful = true;
      if (own.empty()) own = late_start;
      if (!has_started(*each.setup)) own.clear();
    }
    obstacle = std::max(obstacle, own);
  }
  fruitless_groups_ = is_fruitful ? 0 : fruitless_groups_ + 1;
  if (obstacle.empty() && fruitless_groups_ == most_fruitless_launches)
    obstacle = "their launches keep failing";
  if (!obstacle.empty()) turn_taking_.give_up(obstacle);
  return true;
}

// Where a launch would be long, the first variant stops after a slice of the cases, and the others
// measure those before it goes on.
bool Campaign::alternate(const Setups& setups) {
  const auto measured_only_by = [&](const Setup& first, const Setup& other) {
    std::vector<CaseId> cases = due_cases(other);
    std::erase_if(cases, [&](CaseId id) { return !measured_[first.record.id].contains(id); });
    return cases;
  };
  for (const Setup* first : setups) {
    while (has_work(*first)) {
      if (!advance(*first, due_cases(*first), setups.size() > 1)) return false;
      for (const Setup* other : setups) {
        for (std::vector<CaseId> behind; !(behind = measured_only_by(*first, *other)).empty();) {
          if (!advance(*other, behind, false)) return false;
        }
      }
    }
  }
  return true;
}

// Makes one launch.
bool Campaign::advance(const Setup& setup, const std::vector<CaseId>& cases, bool is_sliced) {
  if (must_stop()) return false;
  const std::size_t due_before = plan_ ? due_cases(setup).size() : SIZE_MAX;
  std::vector<Assignment> alone{{&setup, cases}};
  launch(alone, is_sliced);
  const LaunchOutcome& outcome = alone.front().outcome;
  if (outcome.kind == LaunchOutcome::Kind::stopped) return false;
  int& fruitless = fruitless_launches_[setup.record.id];
  fruitless = plan_ && due_cases(setup).size() < due_before ? 0 : fruitless + 1;
  if (fruitless == (has_started(setup) ? most_fruitless_launches : 1)) give_up(setup, outcome);
  return true;
}

void run_campaign(const RunOptions& options, const Preparation& prepared, Schedule& schedule,
                  Journal& journal, Progress& progress) {
  const auto [reason, is_complete] =
      Campaign(options, prepared, journal, progress).follow(schedule);
  journal.end(reason, is_complete);
}

}  // namespace hopmark
