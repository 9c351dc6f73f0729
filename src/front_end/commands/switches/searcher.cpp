#include "commands/switches/searcher.hpp"

#include <cmath>

#include "base/error.hpp"
#include "launch/failed_start.hpp"

namespace hopmark {

SearchResult launch_search(const Setup& setup, const MeasureOptions& options, SearchTask task) {
  task.settings = select(options.request).front().settings;
  Job job = job_for(options, task);

  const double timeout_s = job.timeout_for(outline_of({task.selection()}).at(0));

  SearchResult seen;
  const auto take = [&](const Record& record) {
    if (const auto* suspect = std::get_if<record::Candidate>(&record)) {
      (suspect->is_rendezvous ? seen.rendezvous : seen.steps).insert(suspect->size);
    } else if (const auto* search = std::get_if<record::Search>(&record)) {
      seen.failure = search->failure;
    }
  };
  const LaunchOutcome outcome = supervise(
      setup, job, {start_timeout_s(job), [&](CaseId) { return timeout_s; }, HUGE_VAL}, take);
  using Kind = LaunchOutcome::Kind;
  if (outcome.kind == Kind::refused) throw UserError(outcome.detail);
  if (outcome.has_failed()) {
    if (!outcome.last_case) throw UserError(diagnose_start(setup, outcome).why);
    seen.failure = outcome.detail;
  }
  seen.notes = outcome.notes;
  return seen;
}

}  // namespace hopmark
