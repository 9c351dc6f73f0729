#include "launch/slurm.hpp"

#include <algorithm>

#include "launch/child.hpp"
#include "launch/hosts.hpp"

namespace hopmark::slurm {
namespace {

// A site that has chosen a PMI knows how its libraries were built.
bool has_default_pmi() {
  constexpr double patience_s = 10;
  if (std::getenv("SLURM_MPI_TYPE") != nullptr) return true;
  const Reply reply =
      run_briefly({{"scontrol", "show", "config"}}, own_environment(), patience_s).front();
  for (const std::string& line : reply.lines) {
    const Words sides = split(line, '=');
    if (sides.front() == "MpiDefault") return sides.back() != "none" && sides.back() != "(null)";
  }
  return false;
}

}  // namespace

bool is_in_allocation() { return std::getenv("SLURM_JOB_ID") != nullptr; }

Words allocated_hosts() {
  const char* list = std::getenv("SLURM_JOB_NODELIST");
  return is_in_allocation() && list != nullptr ? parse_host_list(list).hosts : Words();
}

std::string choose_pmi(Words& launcher, Dialect dialect) {
  const auto names_pmi = [](const std::string& word) { return word.starts_with("--mpi"); };
  if (std::filesystem::path(launcher.front()).filename() != "srun" ||
      std::ranges::any_of(launcher, names_pmi) || dialect == Dialect::plain ||
      dialect == Dialect::simgrid || has_default_pmi()) {
    return "";
  }
  return *launcher.insert(launcher.begin() + 1,
                          dialect == Dialect::openmpi ? "--mpi=pmix" : "--mpi=pmi2");
}

bool says_job_is_over(std::string_view line) {
  return line.starts_with("srun: error: Unable to create step") &&
         line.ends_with("already completing or completed");
}

void prepare_steps(Variables& environment) {
  // A step must not wait for the CPUs of the step that hopmark runs in, nor for a rank that died.
  environment.insert({{"SLURM_OVERLAP", "1"}, {"SLURM_KILL_BAD_EXIT", "1"}});
  // sbatch hands its --export on to srun, which would keep the recorded variables from the ranks.
  for (const char* name : {"SLURM_EXPORT_ENV", "SRUN_EXPORT_ENV"}) {
    if (environment.contains(name)) environment[name] = "ALL";
  }
}

}  // namespace hopmark::slurm
