#include "launch/launchers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "launch/slurm.hpp"

namespace hopmark {
namespace {

// Far below what Linux allows one argument.
constexpr std::size_t longest_host_argument = 4096;

// Each host gets a run of ranks, so that the pairs of the two halves cross hosts.
std::vector<std::pair<std::string, int>> shares_of(const Words& hosts, int ranks) {
  std::vector<std::pair<std::string, int>> shares;
  for (std::size_t index = 0; ranks > 0; ++index) {
    const auto hosts_left = static_cast<int>(hosts.size() - index);
    ranks -= shares.emplace_back(hosts[index], (ranks + hosts_left - 1) / hosts_left).second;
  }
  return shares;
}

// The host of each rank, on a line of its own.
std::string host_lines(const Words& hosts, int ranks) {
  std::string lines;
  for (const auto& [host, share] : shares_of(hosts, ranks)) {
    for (int rank = 0; rank < share; ++rank) lines += host + "\n";
  }
  return lines;
}

// How a launcher takes hosts with their numbers of ranks.
struct HostSyntax {
  const char* list_option;
  const char* file_option;
  const char* before_count;  // in a file, where a host without one would get a rank for each core
};

Words host_options(Setup& setup, const Words& hosts, int ranks, const HostSyntax& syntax) {
  Words slots;
  std::string lines;
  for (const auto& [host, share] : shares_of(hosts, ranks)) {
    slots.push_back(fmt::format("{}:{}", host, share));
    lines += fmt::format("{}{}{}\n", host, syntax.before_count, share);
  }
  const std::string list = join(slots, ",");
  if (list.size() <= longest_host_argument) return {syntax.list_option, list};
  return {syntax.file_option, setup.hold("HOSTFILE", lines)};
}

// Open MPI's own binding ignores the CPUs that hopmark was given, and MPICH binds nothing. So
// neither launcher binds, and the ranks of both choose their cores alike.
Words openmpi_options(Setup& setup, const Words& hosts, int ranks, bool may_idle,
                      bool oversubscribe) {
  Words words;
  if (setup.pins) append(words, {"--use-hwthread-cpus", "--bind-to", "none"});
  // Slurm's count of tasks would bound the ranks, where it is the CPUs that matter. The workers
  // check those, and ranks that have one each are not to yield it.
  const bool ignores_slots =
      !oversubscribe && (slurm::is_in_allocation() || (may_idle && hosts.empty()));
  if (oversubscribe || ignores_slots) words.emplace_back("--oversubscribe");
  if (ignores_slots && !setup.environment.contains("OMPI_MCA_mpi_yield_when_idle")) {
    append(words, {"--mca", "mpi_yield_when_idle", "0"});
  }
  if (hosts.empty()) return words;
  append(words, host_options(setup, hosts, ranks, {"-H", "--hostfile", " slots="}));
  // The results will say that these were set, and only some would reach other hosts unasked.
  for (const auto& [name, value] : tuning_variables(setup.environment)) append(words, {"-x", name});
  return words;
}

Words srun_command(Setup& setup, const Words& hosts, int ranks) {
  const std::size_t nodes = std::min(hosts.size(), static_cast<std::size_t>(ranks));
  const Words used(hosts.begin(), hosts.begin() + static_cast<std::ptrdiff_t>(nodes));
  const std::string list = join(used, ",");
  Words words{"srun",
              "-N",
              std::to_string(nodes),
              "-n",
              std::to_string(ranks),
              "--distribution=block",
              "-w",
              list.size() <= longest_host_argument
                  ? list
                  : setup.hold("HOSTFILE", join(used, "\n") + "\n")};
  if (setup.pins) words.emplace_back("--cpu-bind=none");
  return words;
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

Words smpirun_command(Setup& setup, Words hosts, int ranks, const std::string& platform) {
  if (platform.empty() && !hosts.empty()) {
    throw UserError(
        "simulated hosts come from a platform. Add --platform FILE, or give their number with -n.");
  }
  Words words{setup.worker.launcher, "-platform",
              platform.empty() ? setup.hold("PLATFORM", plain_cluster(ranks)) : platform};
  if (ranks > 0) append(words, {"-np", std::to_string(ranks)});
  for (int host = 0; platform.empty() && host < ranks; ++host)
    hosts.push_back(fmt::format("n{}", host));
  if (!hosts.empty())
    append(words, {"-hostfile", setup.hold("HOSTFILE", host_lines(hosts, ranks))});
  // With these a message takes its route's latency plus its size over the route's bandwidth.
  append(words,
         {"-quiet", "--log=root.thres:warning", "--log=smpi_mpi.thres:error",
          "--cfg=network/model:CM02", "--cfg=network/crosstraffic:0", "--cfg=network/TCP-gamma:0",
          "--cfg=smpi/simulate-computation:no", "--cfg=smpi/wtime:0"});
  return words;
}

}  // namespace

Words own_launcher(Setup& setup, const Words& hosts, int ranks, const LaunchOptions& options,
                   bool oversubscribe) {
  const Worker& worker = setup.worker;
  if (worker.is_simulated()) return smpirun_command(setup, hosts, ranks, options.platform);
  const bool is_usable = worker.dialect != Dialect::plain && find_program(worker.launcher);
  if (!is_usable && slurm::is_in_allocation() && !hosts.empty())
    return srun_command(setup, hosts, ranks);

  Words words{worker.launcher, "-n", std::to_string(ranks)};
  if (worker.dialect == Dialect::openmpi) {
    append(words, openmpi_options(setup, hosts, ranks, options.on_every_host, oversubscribe));
  } else if (worker.dialect == Dialect::hydra && !hosts.empty()) {
    append(words, host_options(setup, hosts, ranks, {"-hosts", "-f", ":"}));
    // Other hosts need not have the current directory.
    append(words, {"-wdir", "/"});
  } else if (!hosts.empty()) {
    throw UserError(fmt::format(
        "hopmark does not know how {} takes hosts. Give the whole command with --launcher.",
        worker.launcher));
  }
  return words;
}

}  // namespace hopmark
