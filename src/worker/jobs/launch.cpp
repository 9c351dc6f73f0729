#include "jobs/launch.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "base/error.hpp"
#include "base/machine.hpp"
#include "catalog/memory.hpp"
#include "jobs/gpu.hpp"
#include "jobs/measure.hpp"
#include "jobs/placement.hpp"
#include "jobs/scan.hpp"
#include "jobs/search.hpp"
#include "output/terminal.hpp"
#include "ranks/cpu_assignment.hpp"
#include "ranks/loaded_files.hpp"

namespace hopmark {
namespace {

// Hosts differ in their memory, but all ranks must refuse together.
void require_memory_everywhere(Team& world, const Plan& plan, const std::vector<CaseId>& cases,
                               const WorldLayout& found, const Memories& memories) {
  std::string lack;
  try {
    require_memory(plan, cases, found.context.cache_bytes, found.ranks_on_machine);
  } catch (const UserError& error) {
    lack = error.what();
  }
  for (auto id = cases.begin(); id != cases.end() && lack.empty() && memories.gpu() != nullptr;
       ++id) {
    lack =
        lack_of_gpu_memory(plan.at(*id), found.context.cache_bytes, memories, found.ranks_on_gpu);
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

// A launcher of the user's own may leave some behind.
void report_lost_variables(Team& world, const Job& job, const RecordSink& sink) {
  Words lost = job.variables;
  std::erase_if(lost, [](const std::string& name) { return std::getenv(name.c_str()) != nullptr; });
  const std::string text = world.first_text(
      lost.empty() ? ""
                   : fmt::format("the launcher did not pass {} to the ranks on {}, so they run "
                                 "without. Give such variables with --env",
                                 listed(lost, 4), host_name()));
  if (!text.empty()) sink(record::Note{text});
}

// Checks that the ranks can run the cases, and reports where they are.
RankContext begin(Library& library, const Memories& memories, const Job& job, const Plan& plan,
                  const std::vector<CaseId>& cases, WorldLayout found, const Listener& listener) {
  require_memory_everywhere(library.world(), plan, cases, found, memories);
  require_one_library(library);
  listener.on_plan(plan);
  record::Launch launch = describe_launch(library, found.context, job, library.world().size());
  launch.peers = found.peers;
  listener.sink(launch);
  for (record::Rank& rank : found.ranks) {
    rank.launch = job.launch;
    listener.sink(rank);
  }
  if (!job.variables.empty() && !found.context.is_simulated)
    report_lost_variables(library.world(), job, listener.sink);
  return found.context;
}

void perform(const MeasureTask& task, Library& library, Memories& memories, const Job& job,
             const Api& api, const Listener& listener) {
  WorldLayout found = gather_layout(library, memories, job.oversubscribe);
  const Plan plan(task.selections, library.world().size(),
                  task.peers.empty() ? found.peers : task.peers);
  std::vector<CaseId> cases;
  for (CaseId id = 0; id < plan.size(); ++id) {
    const Benchmark& benchmark = plan.benchmark(id);
    const bool fits = benchmark.api == api && benchmark.needs_threads == task.threads;
    if (fits && !task.order_of(id).is_skipped) cases.push_back(id);
  }
  const RankContext context =
      begin(library, memories, job, plan, cases, std::move(found), listener);
  std::erase_if(cases, [&](CaseId id) {
    const auto reason = why_unsupported(plan.at(id), context.cache_bytes);
    if (reason) listener.sink(record::Failure{job.setup, id, Status::unsupported, *reason});
    return reason.has_value();
  });
  measure_cases(library, memories, context, plan, cases, job, listener.sink);
  if (!task.probes.empty()) run_search(library, memories, context, plan, job, listener.sink);
}

void perform(const SearchTask& task, Library& library, Memories& memories, const Job& job,
             const Api& /*api*/, const Listener& listener) {
  WorldLayout found = gather_layout(library, memories, job.oversubscribe);
  const Plan plan({task.selection()}, library.world().size());
  const std::string reason = library.world().first_text(
      why_unusable(memory_of(plan.at(0), library.world().rank() > 0), library, memories));
  if (!reason.empty()) throw UserError("unsupported: " + reason + ".");
  run_search(library, memories,
             begin(library, memories, job, plan, {0}, std::move(found), listener), plan, job,
             listener.sink);
}

void perform(const ScanTask& task, Library& library, Memories& memories, const Job& job,
             const Api& /*api*/, const Listener& listener) {
  run_scan(library, memories, job, task, listener.sink);
}

}  // namespace

void run_launch(const Job& job, const Api& api, const LibraryStarter& start_library,
                const Listener& listener) {
  const auto* scan = std::get_if<ScanTask>(&job.task);
  const auto* measure = std::get_if<MeasureTask>(&job.task);
  const bool with_threads = measure != nullptr && measure->threads;
  Memories memories;
  std::vector<int> cpus = placement_order(allowed_cpus(), job.spans_hosts);
  take_nearest_gpu(job, memories, cpus);
  // Threads choose their own cores, and a scan does for each pair.
  const auto pinning = job.pin && !with_threads && scan == nullptr
                           ? std::make_optional<Pinning>(std::move(cpus))
                           : std::nullopt;
  const std::unique_ptr<Library> library = start_library(with_threads);
  if (pinning) pinning->settle(library->world());
  const GpuFaultWatch watch(memories);

  const Listener nobody{[](const Record&) {}};
  const int speaker = scan != nullptr ? scan->coordinator : 0;
  const Listener& listening = library->world().rank() == speaker ? listener : nobody;
  try {
    std::visit([&](const auto& task) { perform(task, *library, memories, job, api, listening); },
               job.task);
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
