#include "jobs/placement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <set>

#include "base/error.hpp"
#include "base/machine.hpp"
#include "base/topology.hpp"
#include "base/units.hpp"
#include "engine/floor.hpp"
#include "engine/timing.hpp"
#include "protocol/json.hpp"
#include "ranks/cpu_assignment.hpp"
#include "ranks/loaded_files.hpp"
#include "results/distance.hpp"

namespace hopmark {
namespace {

std::optional<std::size_t> first_set(std::initializer_list<const char*> variables) {
  for (const char* variable : variables) {
    if (const char* value = std::getenv(variable)) return std::strtoul(value, nullptr, 10);
  }
  return std::nullopt;
}

// Empty if each rank has a CPU.
std::string lack_of_cpus(const std::vector<record::Rank>& ranks,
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
    return fmt::format(
        "{} ranks on {} are confined to CPU {}, so some share a core, and their times would "
        "include waiting for a core. Give each rank a core, or allow it with --oversubscribe.",
        neighbours.size(), neighbours.front()->host, format_cpus({all.begin(), all.end()}));
  }
  return "";
}

std::vector<record::Rank> gather_ranks(Team& world, const Json& mine) {
  std::vector<record::Rank> ranks;
  for (const std::string& text : world.gather_text(dump(mine)))
    ranks.push_back(rank_described(Json::parse(text), static_cast<int>(ranks.size())));
  return ranks;
}

// Rank 0 has a key for each rank. Each learns how many have its own.
template <class Key>
int count_alike(Team& world, const std::vector<Key>& keys) {
  std::map<Key, int> holders;
  for (const Key& key : keys) ++holders[key];
  Words counts;
  for (const Key& key : keys) counts.push_back(std::to_string(holders[key]));
  return std::stoi(world.scatter_text(counts));
}

}  // namespace

std::optional<std::size_t> place_on_host() {
  return first_set(
      {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "PALS_LOCAL_RANKID", "SLURM_LOCALID"});
}

Pinning::Pinning(std::vector<int> cpus) : cpus_(std::move(cpus)) {
  const auto place = place_on_host();
  if (place && *place < cpus_.size()) confine_to({cpus_[*place]});
}

void Pinning::settle(Team& world) const {
  // Ranks that may use the same CPUs each take their best that is free. Their orders differ where
  // each has a card or a GPU of its own, as containers on one machine may.
  std::vector<int> allowed = cpus_;
  std::ranges::sort(allowed);
  const Words bindings = world.gather_text(machine_identity() + format_cpus(allowed));
  const Words orders = world.gather_text(format_cpus(cpus_));
  std::map<std::string, std::vector<std::size_t>> sharers;
  for (std::size_t rank = 0; rank < bindings.size(); ++rank)
    sharers[bindings[rank]].push_back(rank);
  Words answers(bindings.size());
  for (const auto& [binding, ranks] : sharers) {
    std::vector<std::vector<int>> wishes;
    for (const std::size_t rank : ranks) wishes.push_back(parse_cpus(orders[rank]));
    const auto assigned = assign_cpus(wishes);
    for (std::size_t place = 0; assigned && place < ranks.size(); ++place)
      answers[ranks[place]] = std::to_string((*assigned)[place]);
  }
  const std::vector<int> own = parse_cpus(world.scatter_text(answers));
  // A progress thread that the library has started must not be left on the rank's core.
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
    confine_to(cpus_, std::stoi(thread.path().filename()));
  }
  if (!own.empty()) confine_to(own);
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
            .least_batch_s = 0,
            .sleep = simulation->sleep};
  }
  return {.clock = steady_seconds,
          .clock_step_s = clock_step_s(steady_seconds),
          .clock_cost_s = clock_cost_s(steady_seconds),
          .cache_bytes = last_level_cache_bytes(),
          .world_rank = rank,
          .machine = machine_number(),
          .shares_cores = oversubscribe,
          .startup_s = library.startup_s()};
}

Json describe_rank(Library& library, const Memories& memories) {
  if (const auto simulation = library.simulation())
    return {simulation->host, "simulated", "0", 0, -1, -1, -1};
  const std::vector<int> cpus = allowed_cpus();
  const auto [core, cache, socket] = Topology().location_of(cpus);
  Json words{host_name(),       cpu_model(),        format_cpus(cpus),  current_numa_node(),
             core.value_or(-1), cache.value_or(-1), socket.value_or(-1)};
  if (memories.gpu() != nullptr) {
    const auto [name, id, driver] = memories.gpu()->facts();
    words.push_back(Words{name, id, driver});
  }
  return words;
}

record::Rank rank_described(const Json& description, int rank) {
  const auto part = [&](std::size_t index) {
    const int cpu = description.at(index);
    return cpu < 0 ? std::nullopt : std::optional(cpu);
  };
  record::Rank described{0,
                         rank,
                         description.at(0),
                         description.at(1),
                         description.at(2),
                         description.at(3),
                         part(4),
                         part(5),
                         part(6)};
  if (description.back().is_array()) {
    const auto gpu = description.back().get<Words>();
    std::tie(described.gpu, described.gpu_id, described.gpu_driver) =
        std::tie(gpu.at(0), gpu.at(1), gpu.at(2));
  }
  return described;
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
  if (const auto simulation = library.simulation()) {
    launch.exact = simulation->is_exact;
    return launch;
  }
  launch.library_path = file_holding(library.code_address());
  launch.kernel = kernel_release();
  launch.loaded_digest = digest_of_loaded_files();
  launch.clock = "steady_clock on " + clock_source();
  launch.memcpy_bytes_per_s = round_to_digits(memcpy_bytes_per_s(context.clock), 4);
  return launch;
}

WorldLayout gather_layout(Library& library, const Memories& memories, bool oversubscribe) {
  Team& world = library.world();
  WorldLayout found{context_of(library, oversubscribe),
                    gather_ranks(world, describe_rank(library, memories))};
  RankContext& context = found.context;
  context.clock_step_s = world.maximum(context.clock_step_s);
  context.cache_bytes = std::llround(world.maximum(static_cast<double>(context.cache_bytes)));
  const Json peers = one_peer_at_each_distance(found.ranks);
  Json::parse(world.first_text(dump(peers))).get_to(found.peers);

  found.ranks_on_machine = world.size();
  if (!context.is_simulated) {
    const std::vector<std::uint64_t> machines = world.gather(context.machine);
    found.ranks_on_machine = count_alike(world, machines);
    if (world.any(memories.gpu() != nullptr)) {
      std::vector<std::optional<std::string>> gpus;
      for (const record::Rank& rank : found.ranks) gpus.push_back(rank.gpu_id);
      found.ranks_on_gpu = count_alike(world, gpus);
    }
    const std::string lack =
        world.first_text(oversubscribe ? "" : lack_of_cpus(found.ranks, machines));
    if (!lack.empty()) throw UserError(lack);
  }
  const auto is_elsewhere = [&](const record::Rank& rank) {
    return rank.host != found.ranks.front().host;
  };
  context.spans_hosts = world.any(std::ranges::any_of(found.ranks, is_elsewhere));
  context.least_batch_s = batch_to_hide_skew_s(world, context);
  return found;
}

}  // namespace hopmark
