#include "commands/tune/trial_launcher.hpp"

#include <cmath>

#include "launch/supervisor.hpp"
#include "output/layout.hpp"
#include "results/summary.hpp"

namespace hopmark::tune {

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

Job TrialLauncher::job_of(const std::vector<CaseId>& cases) const {
  constexpr double long_loops_s = 0.1;
  MeasureTask task{.selections = options_.measure.request.selections,
                   .peers = baseline_.results.launches.front().peers.value(),
                   .long_loops_s = long_loops_s};
  task.orders.assign(baseline_.results.cases.size(), {.is_skipped = true});
  for (const CaseId id : cases) {
    task.orders[id] = {.stage =
                           stages_.contains(id) ? std::optional(stages_.at(id)) : std::nullopt};
  }
  Job job = job_for(options_.measure, std::move(task));
  job.round = launches_;
  return job;
}

Launcher::Launched TrialLauncher::launch(const Rules& rules, const std::vector<CaseId>& cases,
                                         bool is_baseline, double stop_at) {
  const Setup setup = make_setup(baseline_.setup.worker,
                                 with_settings(options_.launch, folder_.draft(maker_.of(rules))),
                                 options_.measure.oversubscribe, 0);
  const Job job = job_of(cases);
  const std::vector<Case>& all = baseline_.results.cases;
  std::map<CaseId, Measurements> seen;
  std::optional<Failure> failure;
  const auto take = [&](const Record& record) {
    if (const auto* visit = std::get_if<record::Visit>(&record)) {
      seen[visit->case_id].visits.push_back({0, static_cast<float>(mean(visit->times_s)), NAN, NAN,
                                             static_cast<float>(visit->line_s.value_or(NAN))});
    } else if (const auto* failed = std::get_if<record::Failure>(&record)) {
      if (failure && failed->status != Status::wrong) return;
      failure = {to_string(failed->status),
                 short_name(all.at(failed->case_id)) + ": " + failed->detail};
    } else if (const auto* stages = std::get_if<record::Stages>(&record);
               stages != nullptr && is_baseline) {
      settling_[stages->case_id].add(stages->each_s, stages->noise, stages->is_audit);
    }
  };
  const LaunchOutcome outcome = supervise(
      setup, job,
      {start_timeout_s(job), [&](CaseId id) { return job.timeout_for(all.at(id)); }, stop_at},
      take);
  ++launches_;
  if (!failure && (outcome.has_failed() || outcome.kind == LaunchOutcome::Kind::refused)) {
    failure = {
        outcome.has_failed() ? to_string(outcome.status()) : to_string(Status::unsupported),
        (outcome.last_case ? short_name(all.at(*outcome.last_case)) + ": " : "") + outcome.detail};
  }
  if (failure || outcome.kind == LaunchOutcome::Kind::stopped) return {{}, failure};
  Launched launched;
  for (const auto& [id, measurements] : seen) {
    const LaunchTime time = launch_times(measurements).front();
    launched.samples[id] = {std::log(time.time_s), time.line_s.value_or(NAN), launches_};
  }
  return launched;
}

void TrialLauncher::end_round() {
  for (const auto& [id, settling] : settling_) stages_[id] = settling.next_length();
}

}  // namespace hopmark::tune
