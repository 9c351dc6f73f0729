#include "run/preparation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/machine.hpp"

namespace hopmark {
namespace {

Api api_of(const Selection& selection) { return find_benchmark(selection.benchmark)->api; }

Plan plan_so_far(const std::vector<Selection>& selections, const LaunchOptions& launch) {
  if (launch.launcher && !launch.ranks) return outline_of(selections);
  return {selections, launch.ranks.value_or(LaunchOptions::default_ranks)};
}

// Returns what a rank needs. Other hosts' memory is for their workers to judge.
std::int64_t require_local_memory(const Plan& plan, Api api, const LaunchOptions& launch) {
  std::vector<CaseId> cases;
  for (CaseId id = 0; id < plan.size(); ++id) {
    if (plan.benchmark(id).api == api) cases.push_back(id);
  }
  if (launch.hosts.empty() && !launch.launcher) {
    require_memory(plan, cases, last_level_cache_bytes(),
                   launch.ranks.value_or(LaunchOptions::default_ranks));
  }
  return largest_footprint(plan, cases, last_level_cache_bytes());
}

}  // namespace

Preparation prepare_run(const RunOptions& options, const Installation& installation) {
  Preparation prepared{select(options.measure.request), {}, 0};
  const LaunchOptions& launch = options.launch;
  plan_so_far(prepared.selections, launch);
  const std::string library = launch.library.empty() ? installation.default_library()
                                                     : installation.library_named(launch.library);

  const auto lacks_worker = [&](const Selection& selection) {
    return installation.find(library, api_of(selection)) == nullptr;
  };
  if (std::all_of(prepared.selections.begin(), prepared.selections.end(), lacks_worker)) {
    const Selection& first = prepared.selections.front();
    throw UserError(fmt::format("{} is unsupported: {} Choose another library with --mpi.",
                                first.benchmark, lack_of_worker(library, api_of(first))));
  }
  if (options.measure.request.patterns.empty()) std::erase_if(prepared.selections, lacks_worker);

  const Plan plan = plan_so_far(prepared.selections, launch);
  prepared.cases = plan.size();
  for (const Api api : {Api::mpi, Api::shmem}) {
    const Worker* worker = installation.find(library, api);
    const auto needs_it = [&](const Selection& selection) { return api_of(selection) == api; };
    if (worker == nullptr ||
        std::none_of(prepared.selections.begin(), prepared.selections.end(), needs_it))
      continue;
    prepared.setups.push_back(make_setup(*worker, launch, options.measure.oversubscribe,
                                         require_local_memory(plan, api, launch)));
    prepared.setups.back().record.id = prepared.setups.size() - 1;
  }
  return prepared;
}

}  // namespace hopmark
