#include "commands/tune/side_effects.hpp"

#include "commands/tune/trial_launcher.hpp"
#include "launch/supervisor.hpp"
#include "output/layout.hpp"

namespace hopmark::tune {

std::vector<record::Failure> SideEffects::failures_with(const Variables& settings, double stop_at) {
  const std::string sizes = "8,20K,1M";
  const Plan plan(
      {{"p2p.pingpong", {{axis::size, sizes}}},
       {"p2p.bandwidth", {{axis::size, sizes}, {axis::depth, "4"}}},
       {"rma.latency",
        {{axis::size, sizes}, {axis::op, "put,get"}, {axis::window, "allocate,create"}}},
       {"coll.allreduce", {{axis::size, sizes}}}},
      baseline_.results.launches.front().ranks);
  MeasureTask task{.selections = plan.selections(), .peers = {1}, .soak_s = 0};
  for (CaseId id = 0; id < plan.size(); ++id)
    task.orders.push_back({.is_skipped = known_failures_.contains(id)});
  const Job job = job_for(options_.measure, task);
  std::vector<record::Failure> failures;
  const auto take = [&](const Record& record) {
    if (const auto* failure = std::get_if<record::Failure>(&record)) failures.push_back(*failure);
    if (const auto* soak = std::get_if<record::Soak>(&record);
        soak != nullptr && soak->first_failure)
      failures.push_back({0, soak->case_id, Status::wrong, *soak->first_failure});
  };
  const LaunchOutcome outcome = supervise(
      make_setup(baseline_.setup.worker, with_settings(options_.launch, settings),
                 options_.measure.oversubscribe, 0),
      job, {start_timeout_s(job), [&](CaseId id) { return job.timeout_for(plan.at(id)); }, stop_at},
      take);
  ++launches_;
  if (outcome.has_failed())
    failures.push_back({0, outcome.last_case.value_or(0), outcome.status(), outcome.detail});
  for (record::Failure& failure : failures)
    failure.detail.insert(0, short_name(plan.at(failure.case_id)) + ": ");
  return failures;
}

std::optional<record::Failure> SideEffects::of(const Variables& settings, double stop_at) {
  for (std::vector<record::Failure> failures;
       !(failures = failures_with(settings, stop_at)).empty();) {
    // The baseline is tried only where there is a failure to explain.
    const std::size_t known = known_failures_.size();
    for (const record::Failure& failure : failures_with({}, stop_at))
      known_failures_.insert(failure.case_id);
    if (known_failures_.size() == known) return failures.front();
  }
  return std::nullopt;
}

}  // namespace hopmark::tune
