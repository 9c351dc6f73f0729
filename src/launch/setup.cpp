#include "launch/setup.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/machine.hpp"
#include "core/units.hpp"

namespace hopmark {
namespace {

void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

bool sets_binding(const Variables& environment, Dialect dialect) {
  const Words names =
      dialect == Dialect::openmpi
          ? Words{"OMPI_MCA_hwloc_base_binding_policy",    "OMPI_MCA_hwloc_base_cpu_list",
                  "OMPI_MCA_hwloc_base_cpu_set",           "OMPI_MCA_rmaps_base_mapping_policy",
                  "PRTE_MCA_hwloc_default_binding_policy", "PRTE_MCA_rmaps_default_mapping_policy"}
          : Words{"HYDRA_BINDING"};
  return std::any_of(names.begin(), names.end(),
                     [&](const std::string& name) { return environment.contains(name); });
}

// "a:2,b:1". Each host gets a run of ranks, so that the pairs of the two halves cross hosts.
std::string host_slots(const Words& hosts, int ranks) {
  Words slots;
  for (std::size_t index = 0; ranks > 0; ++index) {
    const auto hosts_left = static_cast<int>(hosts.size() - index);
    const int share = (ranks + hosts_left - 1) / hosts_left;
    slots.push_back(fmt::format("{}:{}", hosts[index], share));
    ranks -= share;
  }
  return join(slots, ",");
}

// Open MPI's own binding ignores the CPUs that hopmark was given, and MPICH binds nothing. So
// neither launcher binds, and the ranks of both choose their cores alike.
Words openmpi_options(const LaunchOptions& options, const Setup& setup, bool oversubscribe) {
  Words words;
  if (setup.pins) append(words, {"--use-hwthread-cpus", "--bind-to", "none"});
  if (oversubscribe) words.emplace_back("--oversubscribe");
  if (options.hosts.empty()) return words;

  append(words, {"-H", host_slots(options.hosts, setup.ranks.value())});
  // The results will say that these were set, and only some would reach other hosts unasked.
  for (const auto& [name, value] : tuning_variables(setup.environment)) append(words, {"-x", name});
  return words;
}

Words own_launcher(const Worker& worker, const LaunchOptions& options, const Setup& setup,
                   bool oversubscribe) {
  Words words{worker.launcher, "-n", std::to_string(setup.ranks.value())};
  if (worker.dialect == Dialect::openmpi) {
    append(words, openmpi_options(options, setup, oversubscribe));
  } else if (worker.dialect == Dialect::hydra && !options.hosts.empty()) {
    append(words, {"-hosts", host_slots(options.hosts, setup.ranks.value())});
  } else if (!options.hosts.empty()) {
    throw UserError(
        fmt::format("hopmark does not know how {} takes hosts. Give the whole command "
                    "with --launcher.",
                    worker.launcher));
  }
  return words;
}

void require_local_cpus(int ranks) {
  const std::vector<int> cpus = allowed_cpus();
  if (ranks <= std::ssize(cpus)) return;
  throw UserError(
      fmt::format("{} ranks would share {} (CPU {}), and their times would be the scheduler's. "
                  "Start fewer ranks, "
                  "give hopmark more cores or --hosts, or allow it with --oversubscribe.",
                  ranks, counted(cpus.size(), "core", "cores"), format_cpus(cpus)));
}

// What Open MPI's OpenSHMEM needs, unless the user has chosen otherwise.
Variables shmem_defaults(const Worker& worker, const Variables& set, std::int64_t symmetric_bytes) {
  Variables defaults;
  // With the rdma component, which no OpenSHMEM call uses, Open MPI 4 crashes in shmem_finalize.
  if (worker.dialect == Dialect::openmpi && !set.contains("OMPI_MCA_osc")) {
    defaults["OMPI_MCA_osc"] = "^rdma";
  }
  // Libraries read different names, and Open MPI fails if they disagree.
  const Words heap_names{"SHMEM_SYMMETRIC_SIZE", "SHMEM_SYMMETRIC_HEAP_SIZE", "SMA_SYMMETRIC_SIZE"};
  const auto is_set = [&](const std::string& name) { return set.contains(name); };
  constexpr std::int64_t spare = 32 * mebi;
  if (symmetric_bytes > spare && std::none_of(heap_names.begin(), heap_names.end(), is_set)) {
    for (const std::string& name : heap_names) {
      defaults[name] = fmt::format("{}M", (symmetric_bytes + symmetric_bytes / 8 + spare) / mebi);
    }
  }
  return defaults;
}

void allow_root(Setup& setup) {
  if (geteuid() != 0 || setup.environment.contains("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM")) return;
  setup.environment["OMPI_ALLOW_RUN_AS_ROOT"] = "1";
  setup.environment["OMPI_ALLOW_RUN_AS_ROOT_CONFIRM"] = "1";
  setup.notes.emplace_back(
      "running as root, so Open MPI gets OMPI_ALLOW_RUN_AS_ROOT=1 and "
      "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1");
}

}  // namespace

Setup make_setup(const Worker& worker, const LaunchOptions& options, bool oversubscribe,
                 std::int64_t symmetric_bytes) {
  Setup setup;
  setup.environment = own_environment();
  setup.environment.erase(options.unset);
  // Launchers read tuning variables too, but what is preloaded is meant for the ranks alone.
  for (const auto& [name, value] : tuning_variables(options.environment))
    setup.environment[name] = value;
  Variables in_ranks = options.environment;
  if (worker.api == Api::shmem)
    in_ranks.merge(shmem_defaults(worker, setup.environment, symmetric_bytes));

  Words launcher;
  if (options.launcher) {
    setup.ranks = options.ranks;
    launcher = split_command(*options.launcher);
    if (launcher.empty())
      throw UserError("--launcher is empty. Give a command, such as 'srun -n 2'.");
  } else {
    setup.ranks = options.ranks.value_or(LaunchOptions::default_ranks);
    setup.pins = !sets_binding(setup.environment, worker.dialect);
    const bool is_local = options.hosts.empty() && !setup.environment.contains("SLURM_JOB_ID") &&
                          !setup.environment.contains("PBS_NODEFILE");
    if (is_local && !oversubscribe) require_local_cpus(*setup.ranks);
    launcher = own_launcher(worker, options, setup, oversubscribe);
  }
  if (!find_program(launcher.front())) {
    throw UserError(
        fmt::format("the launcher '{}' is not found, or is no program. Install it, put it "
                    "on PATH, or name another with --launcher.",
                    launcher.front()));
  }
  if (worker.dialect == Dialect::openmpi) allow_root(setup);
  // Only so does a launcher of the wrong library get far enough to be named as the cause.
  if (options.launcher && worker.dialect != Dialect::openmpi) {
    allow_root(setup);
    setup.notes.clear();
  }

  setup.command = launcher;
  // Every launcher has a way of its own to pass variables, and all can start env.
  if (!in_ranks.empty()) setup.command.emplace_back("env");
  append(setup.command, as_assignments(in_ranks));
  setup.command.push_back(worker.program);

  in_ranks.merge(tuning_variables(setup.environment));
  setup.record = {0, 0, std::nullopt, to_string(worker.api), worker.library, launcher, in_ranks};
  return setup;
}

}  // namespace hopmark
