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

// What the jobs of a launch work with.
struct Launch {
  Library& library;
  Memories& memories;
  const Job& job;
  const Api& api;
  const Listener& listener;
  Turns& turns;
};

// Hosts differ in their memory, but all ranks must refuse together. Empty if it holds `launches`.
std::string lack_anywhere(const Launch& launch, const Plan& plan, const std::vector<CaseId>& cases,
                          const WorldLayout& found, int launches) {
  std::string lack =
      lack_of_memory(plan, cases, found.context.cache_bytes, launches * found.ranks_on_machine);
  for (auto id = cases.begin();
       id != cases.end() && lack.empty() && launch.memories.gpu() != nullptr; ++id) {
    lack = lack_of_gpu_memory(plan.at(*id), found.context.cache_bytes, launch.memories,
                              launches * found.ranks_on_gpu);
  }
  return launch.library.world().first_text(lack);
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
void begin(const Launch& launch, const Plan& plan, const std::vector<CaseId>& cases,
           const WorldLayout& found) {
  const auto& [library, memories, job, api, listener, turns] = launch;
  if (const std::string lack = lack_anywhere(launch, plan, cases, found, 1); !lack.empty())
    throw UserError(lack);
  require_one_library(library);
  listener.on_plan(plan);
  record::Launch described = describe_launch(library, found.context, job, library.world().size());
  described.peers = found.peers;
  listener.sink(described);
  for (const record::Rank& rank : found.ranks) listener.sink(rank);
  if (!job.variables.empty() && !found.context.is_simulated)
    report_lost_variables(library.world(), job, listener.sink);
}

Turns::Standing standing_of(const Launch& launch, const Plan& plan,
                            const std::vector<CaseId>& cases, const WorldLayout& found,
                            const std::vector<std::int64_t>& peers) {
  if (launch.turns.launches() == 1) return {};
  const std::hash<std::string> hash;
  return {hash(dump({launch.library.world().size(), peers})),
          hash(dump(describe_rank(launch.library, launch.memories))),
          !lack_anywhere(launch, plan, cases, found, launch.turns.launches()).empty()};
}

void perform(const MeasureTask& task, const Launch& launch) {
  const WorldLayout found =
      gather_layout(launch.library, launch.memories, launch.job.oversubscribe);
  const std::vector<std::int64_t>& peers = task.peers.empty() ? found.peers : task.peers;
  const Plan plan(task.selections, launch.library.world().size(), peers);
  std::vector<CaseId> cases;
  for (CaseId id = 0; id < plan.size(); ++id) {
    const Benchmark& benchmark = plan.benchmark(id);
    const bool fits = benchmark.api == launch.api && benchmark.needs_threads == task.threads &&
                      (benchmark.can_take_turns() || launch.turns.launches() == 1);
    if (fits && !task.order_of(id).is_skipped &&
        (!task.only_value || to_string(*plan.at(id).find(task.varied_axis)) == task.only_value))
      cases.push_back(id);
  }
  begin(launch, plan, cases, found);
  const RecordSink& sink = launch.listener.sink;
  std::erase_if(cases, [&](CaseId id) {
    const auto reason = why_unsupported(plan.at(id), found.context.cache_bytes);
    if (reason) sink(record::Failure{launch.job.setup, id, Status::unsupported, *reason});
    return reason.has_value();
  });
  launch.turns.end_set_up(standing_of(launch, plan, cases, found, peers));
  measure_cases(launch.library, launch.memories, found.context, plan, cases, launch.job,
                launch.turns, sink);
  if (!task.probes.empty())
    run_search(launch.library, launch.memories, found.context, plan, launch.job, sink);
}

void perform(const SearchTask& task, const Launch& launch) {
  const auto& [library, memories, job, api, listener, turns] = launch;
  const WorldLayout found = gather_layout(library, memories, job.oversubscribe);
  const Plan plan({task.selection()}, library.world().size());
  const std::string reason = library.world().first_text(
      why_unusable(memory_of(plan.at(0), library.world().rank() > 0), library, memories));
  if (!reason.empty()) throw UserError("unsupported: " + reason + ".");
  begin(launch, plan, {0}, found);
  run_search(library, memories, found.context, plan, job, listener.sink);
}

void perform(const ScanTask& task, const Launch& launch) {
  run_scan(launch.library, launch.memories, launch.job, task, launch.listener.sink);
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
  const GpuFaultWatch watch(memories);

  const Listener nobody{[](const Record&) {}};
  const int speaker = scan != nullptr ? scan->coordinator : 0;
  const Listener& listening = library->world().rank() == speaker ? listener : nobody;
  try {
    require_two_ranks(library->world());
    if (Turns turns(job, library->world(), listening.sink); turns.begin_set_up()) {
      if (pinning) pinning->settle(library->world());
      const Launch launch{*library, memories, job, api, listening, turns};
      std::visit([&](const auto& task) { perform(task, launch); }, job.task);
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
