#include "worker/launch.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "core/error.hpp"
#include "core/machine.hpp"
#include "engine/rounds.hpp"
#include "engine/search.hpp"
#include "report/output.hpp"
#include "worker/loaded_files.hpp"
#include "worker/placement.hpp"
#include "worker/scan.hpp"

namespace hopmark {
namespace {

// Hosts differ in their memory, but all ranks must refuse together.
void require_memory_everywhere(Team& world, const Plan& plan, const std::vector<CaseId>& cases,
                               const Survey& found) {
  std::string lack;
  try {
    require_memory(plan, cases, found.station.cache_bytes, found.ranks_on_machine);
  } catch (const UserError& error) {
    lack = error.what();
  }
  lack = world.first_text(lack);
  if (!lack.empty()) throw UserError(lack);
}

// Each host may have its own environment, and rank 0 reports for all.
void require_one_library(Library& library) {
  Team& world = library.world();
  const std::string mine = file_holding(library.code_address());
  const std::string first = world.first_text(mine);
  const std::string other = world.first_text(
      mine == first ? "" : fmt::format("rank {} on {} loaded {}", world.rank(), host_name(), mine));
  if (other.empty()) return;
  throw UserError(
      fmt::format("rank 0 loaded {}, but {}. Give all nodes the same library, at the same path.",
                  first, other));
}

void measure(Library& library, const Assignment& assignment, const Api& api,
             const Audience& audience) {
  Team& world = library.world();
  Survey found = survey(library, assignment.oversubscribe);
  const Plan plan(assignment.selections, world.size());

  std::vector<CaseId> cases;
  for (CaseId id = 0; id < plan.size(); ++id) {
    const Benchmark& benchmark = plan.benchmark(id);
    const bool fits = benchmark.api == api && benchmark.needs_threads == assignment.threads;
    if (fits && !assignment.order_of(id).is_skipped) cases.push_back(id);
  }
  require_memory_everywhere(world, plan, cases, found);
  require_one_library(library);

  audience.on_plan(plan);
  audience.sink(describe_launch(library, found.station, assignment, world.size()));
  for (record::Rank& rank : found.ranks) {
    rank.launch = assignment.launch;
    audience.sink(rank);
  }
  std::erase_if(cases, [&](CaseId id) {
    const auto objection = objection_to(plan.at(id), found.station.cache_bytes);
    if (objection)
      audience.sink(record::Failure{assignment.setup, id, Status::unsupported, *objection});
    return objection.has_value();
  });
  if (!assignment.search)
    run_rounds(library, found.station, plan, cases, assignment, audience.sink);
  if (assignment.search || !assignment.probes.empty())
    run_search(library, found.station, plan, assignment, audience.sink);
}

}  // namespace

void run_launch(const Assignment& assignment, const Api& api, const LibraryStarter& start_library,
                const Audience& audience) {
  // Threads choose their own cores, and a scan does for each pair.
  const auto pinning = assignment.pin && !assignment.threads && !assignment.scan
                           ? std::make_optional<Pinning>()
                           : std::nullopt;
  const std::unique_ptr<Library> library = start_library(assignment.threads);
  if (pinning) pinning->settle(library->world());

  const Audience nobody{[](const Record&) {}};
  const int speaker = assignment.scan ? assignment.scan->coordinator : 0;
  const Audience& listening = library->world().rank() == speaker ? audience : nobody;
  try {
    if (assignment.scan) {
      run_scan(*library, assignment, *assignment.scan, listening.sink);
    } else {
      measure(*library, assignment, api, listening);
    }
    listening.sink(record::End{});
  } catch (const UserError& error) {
    listening.sink(record::Refusal{error.what()});
  } catch (const std::exception& error) {
    // Only this rank knows, so ending the library in step with the others would hang.
    print_note("rank " + std::to_string(library->world().rank()) + " failed: " + error.what());
    std::_Exit(exit_finding);
  }
}

}  // namespace hopmark
