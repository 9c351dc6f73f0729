// The launches of a campaign: their jobs, their records, and what to do if they fail.

#include <fmt/format.h>

#include <algorithm>

#include "base/clock.hpp"
#include "base/error.hpp"
#include "campaign/campaign.hpp"
#include "campaign/loaded_library.hpp"
#include "launch/failed_start.hpp"

namespace hopmark {

void Campaign::launch(std::vector<Assignment>& group, bool is_sliced) {
  // The leader must have every case. Which of those it is must favour none, so it is the first.
  const auto leader =
      std::ranges::max_element(group, {}, [](const Assignment& each) { return each.cases.size(); });
  const std::size_t in_round = (setups_in_round_ + group.size() - 1) / group.size();
  const TaskMaker::Occasion occasion{*schedule_,   plan_,    leader->cases,
                                     group.size(), in_round, is_sliced};
  std::random_device entropy;
  const std::uint64_t name = std::uint64_t{entropy()} << 32 | entropy();
  const std::optional<std::size_t> number =
      group.size() > 1 ? std::optional(groups_++) : std::nullopt;
  const double started_at = steady_seconds();
  double first_visit_at = HUGE_VAL;
  double last_visit_at = 0;

  std::vector<Order> orders;
  int followers = 0;
  for (Assignment& each : group) {
    Job job = job_for(options_.measure, tasks_.task_for(*each.setup, each.cases, occasion));
    job.setup = each.setup->record.id;
    job.round = round_;
    if (number) {
      job.membership = {name, &each == &*leader ? 0 : ++followers, static_cast<int>(group.size()),
                        options_.takes_turns == true};
    }
    const Deadlines deadlines{start_timeout_s(job),
                              [this, timing = job_for(options_.measure, MeasureTask())](CaseId id) {
                                return timing.timeout_for(results().cases.at(id));
                              },
                              started_ + schedule_->cutoff_s()};
    const auto sink = [&](Record record) {
      if (auto* started = std::get_if<record::Launch>(&record)) started->group = number;
      if (std::holds_alternative<record::Working>(record))
        first_visit_at = std::min(first_visit_at, last_visit_at = steady_seconds());
      take(each, std::move(record));
    };
    orders.push_back({*each.setup, std::move(job), deadlines, sink});
  }
  const std::vector<LaunchOutcome> outcomes = supervise_together(orders);
  if (last_visit_at > 0)
    tasks_.note_overhead(steady_seconds() - started_at - (last_visit_at - first_visit_at));

  for (std::size_t index = 0; index < group.size(); ++index)
    conclude(group[index], outcomes[index]);
}

void Campaign::conclude(Assignment& assignment, const LaunchOutcome& outcome) {
  const record::Setup& setup = assignment.setup->record;
  assignment.outcome = outcome;
  // What a library says of a setting that is only being tried is no news.
  for (const std::string& note : schedule_->is_rough() ? Words() : outcome.notes)
    journal_.note(note);
  if (outcome.kind == LaunchOutcome::Kind::refused && !schedule_->may_fail(setup.variant))
    throw UserError(outcome.detail);
  if (outcome.has_failed() && outcome.last_case) {
    take(assignment,
         record::Failure{setup.id, *outcome.last_case, outcome.status(), outcome.detail});
  }
}

// Launches that start together report in any order, so they are numbered here.
void Campaign::take(Assignment& assignment, Record record) {
  const Setup& setup = *assignment.setup;
  if (const auto* working = std::get_if<record::Working>(&record)) {
    if (round_ == 0) forecast_first_round();
    if (!progress_.is_due()) return;
    const auto [share_done, text] = schedule_->position(round_, elapsed_s());
    return progress_.show(share_done,
                          text + ": " + to_string(results().cases.at(working->case_id)));
  }
  if (const auto* stages = std::get_if<record::Stages>(&record))
    return tasks_.lengths().learn(setup.record.id, *stages);
  if (auto* launch = std::get_if<record::Launch>(&record)) {
    launch->id = assignment.id = results().launches.size();
    require_intended_library(setup, *launch, results());
    adopt_ranks(setup, *launch);
  }
  std::visit(
      [&](auto& held) {
        if constexpr (requires { held.launch; }) held.launch = assignment.id;
        if constexpr (requires { held.case_id; }) {
          measured_[setup.record.id].insert(held.case_id);
          assignment.seen.insert(held.case_id);
        }
      },
      record);
  journal_.add(std::move(record));
}

// The plan depends on how many ranks there are and where, which only a launch reveals.
void Campaign::adopt_ranks(const Setup& setup, const record::Launch& launch) {
  const int ranks = launch.ranks;
  const int expected = setup.ranks.value_or(plan_ ? results().launches.front().ranks : ranks);
  if (ranks != expected) {
    throw UserError(
        fmt::format("the launcher started {} ranks instead of {}. Make -n and all launchers agree.",
                    ranks, expected));
  }
  if (plan_) return;
  tasks_.adopt_peers(launch.peers.value());
  plan_.emplace(prepared_.selections, ranks, *launch.peers);
  describe_plan(*plan_, [this](const Record& record) { journal_.add(record); });
  for (const Setup& each : setups_) mark_cases_without_worker(each);
}

void Campaign::mark_cases_without_worker(const Setup& setup) {
  const auto is_sibling = [&](const Setup& other) {
    return other.record.variant == setup.record.variant;
  };
  if (std::ranges::count_if(setups_, is_sibling) > 1) return;
  for (CaseId id = 0; id < plan_.value().size(); ++id) {
    const Api& api = plan_->benchmark(id).api;
    if (api == setup.worker.api) continue;
    journal_.add(record::Failure{setup.record.id, id, Status::unsupported,
                                 lack_of_worker(setup.record.library, api)});
  }
}

bool Campaign::has_started(const Setup& setup) const {
  return std::ranges::count(results().launches, setup.record.id, &record::Launch::setup) > 0;
}

// Where another variant starts, the launcher is not at fault.
std::string Campaign::why_it_does_not_start(const Setup& setup,
                                            const LaunchOutcome& outcome) const {
  const Words labels = results().variant_labels();
  for (const Setup& other : setups_) {
    if (&other == &setup || other.worker.api != setup.worker.api) continue;
    if (!has_started(other) && !can_start(other)) break;
    return fmt::format(
        "the variant '{}' does not start, though '{}' does. Correct it, or leave it out: {}",
        labels[setup.record.variant], labels[other.record.variant], outcome.detail);
  }
  return diagnose_start(setup, outcome).why;
}

void Campaign::give_up(const Setup& setup, const LaunchOutcome& outcome) {
  const auto fail_all = [&](Status status, const std::string& detail) {
    for (const CaseId id : due_cases(setup))
      journal_.add(record::Failure{setup.record.id, id, status, detail});
  };
  if (schedule_->may_fail(setup.record.variant))
    return fail_all(outcome.has_failed() ? outcome.status() : Status::unsupported, outcome.detail);
  const std::string why = why_it_does_not_start(setup, outcome);
  // An OpenSHMEM that cannot start must not cost the default suite the results of its MPI.
  if (!plan_ || has_started(setup) || !setup.worker.api.is_optional ||
      !options_.measure.request.patterns.empty())
    throw UserError(why);
  fail_all(Status::unsupported, why);
}

void Campaign::forecast_first_round() {
  const double budget_s = schedule_->budget_s();
  if (elapsed_s() < std::min(budget_s / 8, 10.0)) return;
  std::size_t done = 0;
  for (const std::set<CaseId>& cases : measured_) done += cases.size();
  const auto all = static_cast<double>(plan_.value().size() * results().variants.size());
  const double round_s = elapsed_s() * all / static_cast<double>(std::max<std::size_t>(done, 1));
  if (round_s > budget_s / 2) warn_of_budget(round_s);
}

void Campaign::warn_of_budget(double round_s) {
  if (has_warned_of_budget_ || (!options_.launches && !options_.measure.budget_s &&
                                results().launches.front().exact == true))
    return;
  const std::string warning = schedule_->budget_warning(round_s);
  has_warned_of_budget_ = !warning.empty();
  if (has_warned_of_budget_) journal_.note(warning);
}

}  // namespace hopmark
