#include "jobs/placement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <set>

#include "base/error.hpp"
#include "base/machine.hpp"
#include "base/units.hpp"
#include "engine/floor.hpp"
#include "ranks/cpu_assignment.hpp"
#include "ranks/loaded_files.hpp"

namespace hopmark {
namespace {

std::optional<std::size_t> first_set(std::initializer_list<const char*> variables) {
  for (const char* variable : variables) {
    if (const char* value = std::getenv(variable)) return std::strtoul(value, nullptr, 10);
  }
  return std::nullopt;
}

// Ranks leave a barrier up to a message's time apart, and that must be a small part of a batch.
double batch_to_hide_skew_s(Team& world, const Clock& clock) {
  constexpr int tries = 8;
  constexpr double barriers_per_batch = 50;
  constexpr double longest_s = 2e-3;
  double least_s = HUGE_VAL;
  for (int count = 0; count < tries; ++count) {
    const double start = clock();
    world.barrier();
    world.barrier();
    least_s = std::min(least_s, (clock() - start) / 2);
  }
  return std::min(barriers_per_batch * least_s, longest_s);
}

void require_cpus(const std::vector<record::Rank>& ranks,
                  const std::vector<std::uint64_t>& machines) {
  std::map<std::uint64_t, std::vector<const record::Rank*>> by_machine;
  for (std::size_t i = 0; i < ranks.size(); ++i) by_machine[machines[i]].push_back(&ranks[i]);
  for (const auto& [machine, neighbours] : by_machine) {
    std::vector<std::vector<int>> allowed;
    std::set<int> all;
    for (const record::Rank* rank : neighbours) {
      allowed.push_back(parse_cpus(rank->cpus));
      all.insert(allowed.back().begin(), allowed.back().end());
    }
    if (assign_cpus(allowed)) continue;
    throw UserError(fmt::format(
        "{} ranks on {} are confined to CPU {}, so some share a core, and their times would "
        "include waiting for a core. Give each rank a core, or allow it with --oversubscribe.",
        neighbours.size(), neighbours.front()->host, format_cpus({all.begin(), all.end()})));
  }
}

}  // namespace

Pinning::Pinning() : cpus_(allowed_cpus()) {
  const auto place = first_set({"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"});
  if (place && *place < cpus_.size()) confine_to({cores_first(cpus_)[*place]});
}

void Pinning::settle(Team& world) const {
  const std::vector<std::string> bindings =
      world.gather_text(machine_identity() + format_cpus(cpus_));
  const auto mine = bindings.begin() + world.rank();
  const auto place = static_cast<std::size_t>(std::count(bindings.begin(), mine, *mine));
  const bool all_fit = std::count(bindings.begin(), bindings.end(), *mine) <= std::ssize(cpus_);
  // A progress thread that the library has started must not be left on the rank's core.
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
    confine_to(cpus_, std::stoi(thread.path().filename()));
  }
  if (all_fit) confine_to({cores_first(cpus_)[place]});
}

void require_two_ranks(const Team& world) {
  if (world.size() > 1) return;
  const auto started = first_set({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"});
  if (started > 1) {
    throw UserError(fmt::format(
        "the launcher started {} processes, but each is a world of one rank: the launcher belongs "
        "to another library than the worker. Use the worker's own launcher, name the launcher's "
        "library with --mpi, or give srun the right --mpi=.",
        *started));
  }
  throw UserError(
      "only one rank was started, and every benchmark needs two. Start 2 or more, with the "
      "launcher of the worker's library.");
}

RankContext context_of(Library& library, bool oversubscribe) {
  const int rank = library.world().rank();
  if (const auto simulation = library.simulation()) {
    // Each rank has a machine to itself, and what this one's scheduler does is of no account.
    return {.clock = simulation->clock,
            .clock_step_s = 1e-9,
            .world_rank = rank,
            .machine = static_cast<std::uint64_t>(rank),
            .shares_cores = true,
            .is_simulated = true,
            .sleep = simulation->sleep};
  }
  return {.clock = steady_seconds,
          .clock_step_s = clock_step_s(steady_seconds),
          .clock_cost_s = clock_cost_s(steady_seconds),
          .cache_bytes = last_level_cache_bytes(),
          .world_rank = rank,
          .machine = machine_number(),
          .shares_cores = oversubscribe};
}

record::Rank describe_rank(Library& library) {
  const int rank = library.world().rank();
  if (const auto simulation = library.simulation())
    return {0, rank, simulation->host, "simulated", "0", 0};
  return {0, rank, host_name(), cpu_model(), format_cpus(allowed_cpus()), current_numa_node()};
}

record::Launch describe_launch(const Library& library, const RankContext& context, const Job& job,
                               int ranks) {
  record::Launch launch{.id = job.launch,
                        .setup = job.setup,
                        .round = job.round,
                        .started = timestamp(),
                        .version = library.version(),
                        .ranks = ranks,
                        .clock = std::string(record::simulated_clock),
                        .clock_step_s = context.clock_step_s,
                        .clock_cost_s = round_to_digits(context.clock_cost_s, 3),
                        .cache_bytes = context.cache_bytes};
  if (context.is_simulated) return launch;
  launch.library_path = file_holding(library.code_address());
  launch.loaded_digest = digest_of_loaded_files();
  launch.clock = "steady_clock on " + clock_source();
  launch.memcpy_bytes_per_s = round_to_digits(memcpy_bytes_per_s(context.clock), 4);
  return launch;
}

WorldLayout gather_layout(Library& library, bool oversubscribe) {
  Team& world = library.world();
  require_two_ranks(world);
  const auto largest = [&](auto mine) {
    const auto all = world.gather(mine);
    return *std::max_element(all.begin(), all.end());
  };
  WorldLayout found{context_of(library, oversubscribe), {}};
  found.context.clock_step_s = largest(found.context.clock_step_s);
  found.context.cache_bytes = largest(found.context.cache_bytes);

  const record::Rank here = describe_rank(library);
  const Words hosts = world.gather_text(here.host);
  const Words models = world.gather_text(here.cpu);
  const Words cpus = world.gather_text(here.cpus);
  const std::vector<int> nodes = world.gather(here.numa_node);
  for (std::size_t i = 0; i < hosts.size(); ++i) {
    found.ranks.push_back({0, static_cast<int>(i), hosts[i], models[i], cpus[i], nodes[i]});
  }
  const std::vector<std::uint64_t> machines = world.gather(found.context.machine);
  found.ranks_on_machine =
      static_cast<int>(std::count(machines.begin(), machines.end(), found.context.machine));
  if (!oversubscribe) require_cpus(found.ranks, machines);
  if (found.context.is_simulated) found.ranks_on_machine = world.size();
  if (!oversubscribe && std::ranges::count(hosts, hosts.front()) < world.size()) {
    found.context.least_batch_s = largest(batch_to_hide_skew_s(world, found.context.clock));
  }
  return found;
}

}  // namespace hopmark
