#include "launch/setup.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include <set>
#include "base/error.hpp"
#include "base/machine.hpp"
#include "base/units.hpp"
#include "launch/launchers.hpp"
#include "launch/library_search.hpp"
#include "launch/slurm.hpp"

namespace hopmark {
namespace {

// The variable by which the user has told the launcher or the library how to bind; empty if none.
std::string binding_variable(const Variables& environment, Dialect dialect) {
  const Words starts =
      dialect == Dialect::openmpi
          ? Words{"OMPI_MCA_hwloc_base_binding_policy",    "OMPI_MCA_hwloc_base_cpu_list",
                  "OMPI_MCA_hwloc_base_cpu_set",           "OMPI_MCA_rmaps_base_mapping_policy",
                  "PRTE_MCA_hwloc_default_binding_policy", "PRTE_MCA_hwloc_default_cpu_list",
                  "PRTE_MCA_rmaps_default_mapping_policy"}
          : Words{"HYDRA_BINDING", "I_MPI_PIN",           "MV2_CPU_",
                  "MVP_CPU_",      "MV2_ENABLE_AFFINITY", "MVP_ENABLE_AFFINITY"};
  for (const auto& [name, value] : environment) {
    for (const std::string& start : starts) {
      if (name.starts_with(start)) return name;
    }
  }
  return "";
}

void choose_binding(Setup& setup) {
  const std::string variable = binding_variable(setup.environment, setup.worker.dialect);
  setup.pins = variable.empty();
  if (!setup.pins) {
    setup.notes.push_back(variable +
                          " is set, so hopmark leaves the binding of ranks to the library");
  }
}

// Hydra starts its helpers with one srun, and numbers them as that has sorted their hosts.
void follow_slurms_order(Setup& setup) {
  const std::set<std::string> named(setup.hosts.begin(), setup.hosts.end());
  Words sorted = slurm::allocated_hosts();
  std::erase_if(sorted, [&](const std::string& host) { return !named.contains(host); });
  if (sorted.size() != named.size() || sorted == setup.hosts) return;
  setup.hosts = sorted;
  setup.notes.push_back(fmt::format("under Slurm, {} takes the hosts in the allocation's order",
                                    setup.worker.library));
}

void require_local_cpus(int ranks) {
  const std::vector<int> cpus = allowed_cpus();
  if (ranks <= std::ssize(cpus)) return;
  throw UserError(fmt::format(
      "{} ranks would share {} (CPU {}), so their times would include waiting for a core. Start "
      "fewer ranks, give hopmark more cores or --hosts, or allow it with --oversubscribe.",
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

// Intel's mpirun is a script that starts whichever mpiexec.hydra comes first on PATH.
void find_intel_without_module(Setup& setup) {
  const std::filesystem::path bin = std::filesystem::path(setup.worker.launcher).parent_path();
  setup.environment["PATH"].insert(0, bin.string() + ":");
  setup.environment["I_MPI_ROOT"] = bin.parent_path();
}

void allow_root(Setup& setup) {
  if (geteuid() != 0 || setup.environment.contains("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM")) return;
  setup.environment["OMPI_ALLOW_RUN_AS_ROOT"] = "1";
  setup.environment["OMPI_ALLOW_RUN_AS_ROOT_CONFIRM"] = "1";
  setup.notes.emplace_back(
      "running as root, so Open MPI gets OMPI_ALLOW_RUN_AS_ROOT=1 and "
      "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1");
}

Words chosen_launcher(Setup& setup, const LaunchOptions& options, bool oversubscribe) {
  const bool is_simulated = setup.worker.is_simulated();
  setup.hosts = is_simulated ? options.hosts : options.hosts_to_use();
  const bool counts_hosts = options.on_every_host && !options.ranks;
  const int ranks = counts_hosts ? static_cast<int>(setup.hosts.size()) : options.rank_count();
  if (counts_hosts && ranks < 2 && (ranks == 1 || options.platform.empty())) {
    throw UserError(
        "a scan needs two hosts or more. Name them with --hosts or --hostfile, run in a Slurm "
        "allocation, or try it with --mpi simgrid -n 16.");
  }
  // SimGrid knows how many hosts its platform has.
  if (ranks > 0) setup.ranks = ranks;
  append(setup.notes, options.host_notes);
  const int per_host = options.ranks_per_host.value_or(1);
  const auto wanted = static_cast<std::size_t>((ranks + per_host - 1) / per_host);
  const bool makes_hosts = is_simulated && options.platform.empty();
  if (options.ranks_per_host && !makes_hosts &&
      wanted > std::max<std::size_t>(setup.hosts.size(), is_simulated ? 0 : 1)) {
    throw UserError(
        fmt::format("{} ranks at {} per host need {}. Name that many with --hosts or --hostfile.",
                    ranks, per_host, counted(wanted, "host", "hosts")));
  }
  if (setup.hosts.size() > wanted) {
    setup.notes.push_back(fmt::format("{} ranks use the first {} of the {} hosts; -n {} uses all",
                                      ranks, wanted, setup.hosts.size(),
                                      std::ssize(setup.hosts) * per_host));
    setup.hosts.resize(wanted);
  }
  if (!is_simulated) choose_binding(setup);
  if (setup.worker.dialect == Dialect::hydra || setup.worker.dialect == Dialect::intel)
    follow_slurms_order(setup);
  const bool is_local =
      setup.hosts.empty() && !is_simulated && !setup.environment.contains("PBS_NODEFILE");
  // A scan keeps busy only as many ranks as have cores.
  if (is_local && !oversubscribe) require_local_cpus(options.on_every_host ? 2 : ranks);
  return own_launcher(setup, setup.hosts, ranks, options, oversubscribe);
}

void keep_to_own_library(Setup& setup, const LaunchOptions& options) {
  const auto is_asked = [&](const char* name) {
    return options.environment.contains(name) ||
           options.launcher.value_or("").find(name) != std::string::npos;
  };
  setup.may_load_another = is_asked("LD_LIBRARY_PATH") || is_asked("LD_PRELOAD");
  const Words hidden = hide_other_libraries(setup.worker, setup.environment);
  if (hidden.empty() || is_asked("LD_LIBRARY_PATH")) return;
  setup.notes.push_back(fmt::format("{} runs without {}, which would load another MPI library",
                                    setup.worker.library, join(hidden, " and ")));
}

// The results will say that the tuning variables were set, but Open MPI's mpirun takes only those
// that start with OMPI_ to other hosts. It refuses -x beside a site's mca_base_env_list, and a
// command line would show secrets to other users. So one such variable carries the rest. Returns
// the shell's command that unpacks it.
std::string carry_variables(Setup& setup) {
  if (setup.worker.dialect != Dialect::openmpi) return "";
  Words command{"export"};
  for (const auto& [name, value] : tuning_variables(setup.environment)) {
    // A shell refuses other names.
    if (!name.starts_with("OMPI_") && is_variable_name(name)) command.push_back(name + "=" + value);
  }
  if (command.size() == 1) return "";
  setup.environment["OMPI_HOPMARK_EXPORTS"] = join_command(command);
  return R"(eval "$OMPI_HOPMARK_EXPORTS"; )";
}

// What stands between the launcher and the worker's job.
Words worker_command(Setup& setup, const Variables& in_ranks) {
  if (setup.worker.is_simulated()) {
    // All ranks are one process, and share a copy of the worker, which keeps no state of its own.
    for (const auto& [name, value] : in_ranks) setup.environment[name] = value;
    setup.environment["SMPI_PRIVATIZATION"] = "no";
    return {setup.worker.program};
  }
  Words words;
  // Relative paths in variables mean the same on the hosts that have this directory.
  if (!setup.hosts.empty()) {
    words = {"sh", "-c", carry_variables(setup) + R"(cd "$0" 2>/dev/null; exec "$@")",
             std::filesystem::current_path()};
  }
  // Every launcher has a way of its own to pass variables, and all can start env.
  if (!in_ranks.empty()) words.emplace_back("env");
  append(words, as_assignments(in_ranks));
  words.push_back(setup.worker.program);
  return words;
}

}  // namespace

Words LaunchOptions::hosts_to_use() const {
  return hosts.empty() && !launcher ? slurm::allocated_hosts() : hosts;
}

int LaunchOptions::rank_count() const {
  if (ranks || !ranks_per_host) return ranks.value_or(default_ranks);
  return std::max(default_ranks,
                  *ranks_per_host * std::max(1, static_cast<int>(hosts_to_use().size())));
}

std::string Setup::hold(const std::string& name, const std::string& text) {
  return files.emplace(name, std::make_shared<HeldFile>(text))->second->path();
}

Setup make_setup(const Worker& worker, const LaunchOptions& options, bool oversubscribe,
                 std::int64_t symmetric_bytes) {
  if (!options.platform.empty() && !worker.is_simulated())
    throw UserError("--platform describes a simulated cluster. Add --mpi simgrid.");
  Setup setup;
  setup.worker = worker;
  setup.environment = own_environment();
  for (const std::string& name : options.unset) setup.environment.erase(name);
  slurm::prepare_steps(setup.environment);
  if (worker.dialect == Dialect::intel) find_intel_without_module(setup);
  // Launchers read tuning variables too, but what is preloaded is meant for the ranks alone.
  for (const auto& [name, value] : tuning_variables(options.environment))
    setup.environment[name] = value;
  Variables in_ranks = options.environment;
  if (worker.api.has_symmetric_heap)
    in_ranks.merge(shmem_defaults(worker, setup.environment, symmetric_bytes));

  Words launcher;
  if (options.launcher) {
    setup.ranks = options.ranks;
    launcher = split_command(*options.launcher);
    if (launcher.empty())
      throw UserError("--launcher is empty. Give a command, such as 'srun -n 2'.");
  } else {
    launcher = chosen_launcher(setup, options, oversubscribe);
  }
  if (!find_program(launcher.front())) {
    throw UserError(
        fmt::format("the launcher '{}' is not found, or is no program. Install it, put it on PATH, "
                    "or name another with --launcher.",
                    launcher.front()));
  }
  if (worker.dialect == Dialect::openmpi) allow_root(setup);
  // Only so does a launcher of the wrong library get far enough to be named as the cause.
  if (options.launcher && worker.dialect != Dialect::openmpi) {
    allow_root(setup);
    setup.notes.clear();
  }

  if (const std::string pmi = slurm::choose_pmi(launcher, worker.dialect); !pmi.empty()) {
    setup.notes.push_back(fmt::format("srun gets {}, which {} needs", pmi, worker.library));
  }

  keep_to_own_library(setup, options);
  setup.launcher = launcher;
  setup.worker_command = worker_command(setup, in_ranks);
  for (const auto& [name, file] : setup.files) std::ranges::replace(launcher, file->path(), name);
  in_ranks.merge(tuning_variables(setup.environment));
  setup.record = {0,        0,       std::nullopt, std::string(worker.api.name), worker.library,
                  launcher, in_ranks};
  setup.redactor = Redactor(setup.environment);
  Record lesson = setup.record;
  setup.redactor.redact(lesson);
  return setup;
}

}  // namespace hopmark
