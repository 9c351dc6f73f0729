#include "launch/launchers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <fstream>
#include "base/error.hpp"
#include "launch/simulated_hosts.hpp"
#include "launch/slurm.hpp"

namespace hopmark {
namespace {

// Far below what Linux allows one argument.
constexpr std::size_t longest_host_argument = 4096;

// Each host gets a run of ranks, so that the pairs of the two halves cross hosts.
std::vector<HostShare> shares_of(const Words& hosts, int ranks, std::optional<int> per_host) {
  std::vector<HostShare> shares;
  for (std::size_t index = 0; index < hosts.size() && ranks > 0; ++index) {
    const auto hosts_left = static_cast<int>(hosts.size() - index);
    shares.push_back(
        {hosts[index], std::min(ranks, per_host.value_or((ranks + hosts_left - 1) / hosts_left))});
    ranks -= shares.back().ranks;
  }
  return shares;
}

Words host_of_each_rank(const Setup& setup) {
  Words hosts;
  for (const auto& [host, ranks] : setup.shares)
    hosts.insert(hosts.end(), static_cast<std::size_t>(ranks), host);
  return hosts;
}

// The hosts with commas between them, or else a file with one on each line.
Words list_or_file(Setup& setup, const Words& hosts, const char* list_option,
                   const char* file_option) {
  const std::string list = join(hosts, ",");
  if (list_option != nullptr && list.size() <= longest_host_argument) return {list_option, list};
  return {file_option, setup.hold("HOSTFILE", join(hosts, "\n") + "\n")};
}

// Open MPI's own binding ignores the CPUs that hopmark was given, and MPICH binds nothing. So
// neither launcher binds, and the ranks of both choose their cores alike.
Words openmpi_options(Setup& setup, bool may_idle, bool oversubscribe) {
  Words words;
  if (setup.pins) append(words, {"--use-hwthread-cpus", "--bind-to", "none"});
  // Slurm's count of tasks would bound the ranks, where it is the CPUs that matter. The workers
  // check those, and ranks that have one each are not to yield it.
  const bool ignores_slots =
      !oversubscribe && (slurm::is_in_allocation() || (may_idle && setup.shares.empty()));
  if (oversubscribe || ignores_slots) words.emplace_back("--oversubscribe");
  if (ignores_slots && !setup.environment.contains("OMPI_MCA_mpi_yield_when_idle")) {
    append(words, {"--mca", "mpi_yield_when_idle", "0"});
  }
  if (setup.shares.empty()) return words;
  append(words, list_or_file(setup, host_of_each_rank(setup), "-H", "--hostfile"));
  if (setup.environment.contains("OMPI_MCA_rmaps_base_mapping_policy") ||
      setup.environment.contains("PRTE_MCA_rmaps_default_mapping_policy")) {
    setup.shares.clear();
  } else {
    // Any other mapping starts with the launcher's own host, or follows the scheduler's order.
    append(words, {"--map-by", "seq"});
  }
  return words;
}

Words hydra_options(Setup& setup) {
  const bool is_intel = setup.worker.dialect == Dialect::intel;
  Words words;
  // Intel MPI would give each rank a share of the host, and follow the scheduler's placement.
  if (is_intel && setup.pins) setup.environment["I_MPI_PIN"] = "off";
  if (setup.shares.empty()) return words;
  if (is_intel) setup.environment.try_emplace("I_MPI_JOB_RESPECT_PROCESS_PLACEMENT", "off");
  Words slots;
  for (const auto& [host, ranks] : setup.shares) slots.push_back(fmt::format("{}:{}", host, ranks));
  append(words, is_intel ? list_or_file(setup, slots, nullptr, "-machinefile")
                         : list_or_file(setup, slots, "-hosts", "-f"));
  // Other hosts need not have the current directory.
  append(words, {"-wdir", "/"});
  return words;
}

// Any other distribution lets Slurm sort the hosts, and split the ranks among them as it likes.
Words srun_command(Setup& setup) {
  const Words hosts = host_of_each_rank(setup);
  Words words{"srun", "-n", std::to_string(hosts.size()), "--distribution=arbitrary"};
  append(words, list_or_file(setup, hosts, "-w", "-w"));
  // These describe the whole job, and would contradict the list.
  for (const char* name : {"SLURM_NNODES", "SLURM_JOB_NUM_NODES", "SLURM_NTASKS_PER_NODE"})
    setup.environment.erase(name);
  if (setup.pins) words.emplace_back("--cpu-bind=none");
  return words;
}

// Spack builds Open MPI for Slurm with an mpirun that is only a script, which says to use srun.
bool can_launch(const Worker& worker) {
  const auto program = find_program(worker.launcher);
  if (!program || worker.dialect == Dialect::plain) return false;
  std::string start(4096, '\0');
  std::ifstream(*program).read(start.data(), std::ssize(start));
  return !start.starts_with("#!") || lower_case(start).find("use srun") == std::string::npos;
}

// One switch, to which each host has a link of 1 GB/s and 5 µs.
std::string plain_cluster(int hosts) {
  return fmt::format(R"(<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="plain" prefix="n" suffix="" radical="0-{}" speed="1Gf" bw="1GBps" lat="5us" sharing_policy="SPLITDUPLEX"/>
</platform>
)",
                     hosts - 1);
}

Words smpirun_command(Setup& setup, int ranks, const LaunchOptions& options) {
  std::string platform = options.platform;
  if (platform.empty()) {
    if (!setup.shares.empty()) {
      throw UserError(
          "simulated hosts come from a platform. Add --platform FILE, or give their number with "
          "-n.");
    }
    Words names;
    for (int rank = 0; rank < ranks; rank += options.ranks_per_host.value_or(1))
      names.push_back(fmt::format("n{}", names.size()));
    setup.shares = shares_of(names, ranks, options.ranks_per_host);
    platform = setup.hold("PLATFORM", plain_cluster(static_cast<int>(names.size())));
  }
  // Left to itself, SimGrid would take n10 before n2.
  Words hosts = host_of_each_rank(setup);
  if (hosts.empty()) hosts = hosts_of_platform(setup, platform);
  Words words{setup.worker.launcher, "-platform", platform};
  if (ranks > 0) append(words, {"-np", std::to_string(ranks)});
  if (!hosts.empty())
    append(words, {"-hostfile", setup.hold("HOSTFILE", join(hosts, "\n") + "\n")});
  // With these a message takes its route's latency plus its size over the route's bandwidth.
  append(words,
         {"-quiet", "--log=root.thres:warning", "--log=smpi_mpi.thres:error",
          "--cfg=network/model:CM02", "--cfg=network/crosstraffic:0", "--cfg=network/TCP-gamma:0",
          "--cfg=smpi/simulate-computation:no", "--cfg=smpi/wtime:0"});
  append(words, simgrid_options(setup.environment));
  return words;
}

}  // namespace

Words simgrid_options(const Variables& variables) {
  Words options;
  for (const auto& [name, value] : variables) {
    if (!name.starts_with(simgrid_prefix)) continue;
    options.push_back(
        fmt::format("--cfg=smpi/{}:{}", lower_case(name.substr(simgrid_prefix.size())), value));
  }
  return options;
}

Words own_launcher(Setup& setup, const Words& hosts, int ranks, const LaunchOptions& options,
                   bool oversubscribe) {
  const Worker& worker = setup.worker;
  setup.shares = shares_of(hosts, ranks, options.ranks_per_host);
  if (worker.is_simulated()) return smpirun_command(setup, ranks, options);
  if (slurm::is_in_allocation() && !hosts.empty() && !can_launch(worker))
    return srun_command(setup);

  if (worker.dialect != Dialect::plain && find_program(worker.launcher) && !can_launch(worker)) {
    throw UserError(
        fmt::format("{} only says to use srun. Start hopmark in a Slurm allocation, as in 'salloc "
                    "-N2 hopmark run'.",
                    worker.launcher));
  }

  Words words{worker.launcher, "-n", std::to_string(ranks)};
  if (worker.dialect == Dialect::openmpi) {
    append(words, openmpi_options(setup, options.on_every_host, oversubscribe));
  } else if (worker.dialect != Dialect::plain) {
    append(words, hydra_options(setup));
  } else if (!hosts.empty()) {
    throw UserError(fmt::format(
        "hopmark does not know how {} takes hosts. Give the whole command with --launcher.",
        worker.launcher));
  }
  return words;
}

}  // namespace hopmark
