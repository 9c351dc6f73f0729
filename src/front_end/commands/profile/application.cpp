#include "commands/profile/application.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <algorithm>
#include <csignal>
#include <cstring>
#include "base/environment.hpp"
#include "base/error.hpp"
#include "launch/process.hpp"

namespace hopmark {
namespace {

namespace fs = std::filesystem;

volatile std::sig_atomic_t running_process = 0;

// The terminal sends its signals to the application too, and two would cut a launcher's clean-up
// short.
void pass_on(int signal, siginfo_t* details, void* /*context*/) {
  if (running_process > 0 && details->si_code != SI_KERNEL) kill(running_process, signal);
}

bool starts(const Worker& worker, const std::string& program) {
  std::error_code absent;
  const auto found = find_program(program);
  const fs::path launcher = worker.launcher;
  const fs::path other_name = launcher.parent_path() / ("mpiexec" + launcher.extension().string());
  return found &&
         (fs::equivalent(*found, launcher, absent) || fs::equivalent(*found, other_name, absent));
}

// Hydra and srun pass all variables to other hosts, and Open MPI only those that it is told.
void export_to_other_hosts(Words& command, Variables& environment) {
  if (const auto list = environment.find("OMPI_MCA_mca_base_env_list"); list != environment.end()) {
    list->second += ";LD_PRELOAD;HOPMARK_PROFILE";
    return;
  }
  // Each program of the launch has options of its own.
  const Words exports{"-x", "LD_PRELOAD", "-x", "HOPMARK_PROFILE"};
  for (std::size_t index = command.size(); index > 0; --index) {
    if (index == 1 || command[index - 1] == ":") {
      command.insert(command.begin() + static_cast<std::ptrdiff_t>(index), exports.begin(),
                     exports.end());
    }
  }
}

}  // namespace

const Worker& worker_for(const Words& command, const std::string& library,
                         const Installation& installation) {
  for (const Worker& worker : installation.workers()) {
    if (library.empty() && worker.api == mpi_api && starts(worker, command.front())) return worker;
  }
  const std::string name =
      library.empty() ? installation.default_library() : installation.library_named(library);
  const Worker* worker = installation.find(name, mpi_api);
  if (worker == nullptr)
    throw UserError(lack_of_worker(name, mpi_api) + " Choose another library with --mpi.");
  return *worker;
}

int run_profiled(Words command, const Worker& worker, const fs::path& folder) {
  const std::string profiler = worker.program.parent_path() / "libhopmark-profile.so";
  if (!fs::exists(profiler)) {
    throw UserError(
        fmt::format("'{}' has no profiler. Choose a real library with --mpi.", worker.library));
  }
  if (profiler.find_first_of(" :") != std::string::npos) {
    throw UserError(
        profiler +
        " cannot be preloaded, since its path has a blank or a colon. Move the installation.");
  }
  Variables environment = own_environment();
  std::string& preloaded = environment["LD_PRELOAD"];
  preloaded = profiler + (preloaded.empty() ? "" : ":" + preloaded);
  environment["HOPMARK_PROFILE"] = fs::absolute(folder);
  if (worker.dialect == Dialect::openmpi && starts(worker, command.front()))
    export_to_other_hosts(command, environment);

  for (const int signal : {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;
    action.sa_sigaction = pass_on;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    sigaction(signal, &action, nullptr);
  }
  std::signal(SIGCHLD, SIG_DFL);
  const Words assignments = as_assignments(environment);
  pid_t process = 0;
  if (const int error =
          posix_spawnp(&process, command.front().c_str(), nullptr, nullptr,
                       pointers_to(command).data(), pointers_to(assignments).data())) {
    // It may be a whole command in quotes, or a variable with its value.
    const std::string name = command.front().substr(0, command.front().find_first_of(" ="));
    throw UserError(fmt::format(
        "cannot start '{}{}': {}. Give the launcher and the program after --, as separate words.",
        name, name != command.front() ? "…" : "", std::strerror(error)));
  }
  running_process = process;
  int status = 0;
  waitpid(process, &status, 0);
  running_process = 0;
  return shell_status(status);
}

}  // namespace hopmark
