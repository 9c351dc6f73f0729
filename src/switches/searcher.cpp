#include "switches/searcher.hpp"

#include <cmath>

#include "core/error.hpp"
#include "launch/failed_start.hpp"

namespace hopmark {

Sighting launch_search(const Setup& setup, const MeasureOptions& options,
                       const SearchOrder& order) {
  Assignment assignment = assignment_for(
      options, {{"p2p.pingpong", {{axis::size, std::to_string(order.to)}, {axis::peer, "1"}}}});
  assignment.pin = setup.pins;
  assignment.search = order;
  const double timeout_s = assignment.timeout_for(outline_of(assignment.selections).at(0));

  Sighting seen;
  const auto take = [&](const Record& record) {
    if (const auto* suspect = std::get_if<record::Suspect>(&record)) {
      (suspect->is_rendezvous ? seen.rendezvous : seen.steps).insert(suspect->size);
    } else if (const auto* search = std::get_if<record::Search>(&record)) {
      seen.failure = search->failure;
    }
  };
  const LaunchOutcome outcome =
      supervise(setup, assignment,
                {start_timeout_s(assignment), [&](CaseId) { return timeout_s; }, HUGE_VAL}, take);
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
